import type { Metadata } from "next";
import type { ReactNode } from "react";
import { TokensPage } from "@/components/tokens/tokens-page";

export const metadata: Metadata = { title: "Tokens" };

export default function Page(): ReactNode {
  return <TokensPage />;
}
