import type { Metadata } from "next";
import type { ReactNode } from "react";
import { BindingsPage } from "@/components/bindings/bindings-page";

export const metadata: Metadata = { title: "Bindings" };

export default function Page(): ReactNode {
  return <BindingsPage />;
}
