import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ReferencePage } from "@/components/reference/reference-page";

export const metadata: Metadata = { title: "API reference" };

export default function Page(): ReactNode {
  return <ReferencePage />;
}
