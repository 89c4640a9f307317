import type { Metadata } from "next";
import type { ReactNode } from "react";
import { PoliciesPage } from "@/components/policies/policies-page";

export const metadata: Metadata = { title: "Policies" };

export default function Page(): ReactNode {
  return <PoliciesPage />;
}
