import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ResetPage } from "@/components/sign-in/reset-page";

export const metadata: Metadata = { title: "Reset your password" };

export default function Page(): ReactNode {
  return <ResetPage />;
}
