import type { Metadata } from "next";
import type { ReactNode } from "react";
import { CallbackPage } from "@/components/connect-link/callback-page";

// The address holds an authorization code.
export const metadata: Metadata = { title: "Connect", referrer: "strict-origin" };

export default async function ConnectLinkCallbackPage({
  params,
}: {
  params: Promise<{ slug: string }>;
}): Promise<ReactNode> {
  return <CallbackPage slug={(await params).slug} />;
}
