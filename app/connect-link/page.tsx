import type { Metadata } from "next";
import type { ReactNode } from "react";
import { LinkPage } from "@/components/connect-link/link-page";

export const metadata: Metadata = { title: "Connect" };

export default function ConnectLinkPage(): ReactNode {
  return <LinkPage />;
}
