import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ConfigurationPage } from "@/components/configuration/configuration-page";

export const metadata: Metadata = { title: "Configuration" };

export default function Page(): ReactNode {
  return <ConfigurationPage />;
}
