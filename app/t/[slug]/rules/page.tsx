import type { Metadata } from "next";
import type { ReactNode } from "react";
import { RulesPage } from "@/components/rules/rules-page";

export const metadata: Metadata = { title: "Rules" };

export default function Page(): ReactNode {
  return <RulesPage />;
}
