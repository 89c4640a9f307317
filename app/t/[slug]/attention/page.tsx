import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AttentionPage } from "@/components/attention/attention-page";

export const metadata: Metadata = { title: "Needs attention" };

export default function Page(): ReactNode {
  return <AttentionPage />;
}
