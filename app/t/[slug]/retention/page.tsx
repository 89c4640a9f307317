import type { Metadata } from "next";
import type { ReactNode } from "react";
import { RetentionPage } from "@/components/retention/retention-page";

export const metadata: Metadata = { title: "Retention" };

export default function Page(): ReactNode {
  return <RetentionPage />;
}
