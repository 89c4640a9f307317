import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ConnectPage } from "@/components/connect/connect-page";

export const metadata: Metadata = { title: "Connect an App" };

export default function Page(): ReactNode {
  return <ConnectPage />;
}
