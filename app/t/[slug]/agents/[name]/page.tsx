import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AgentPage } from "@/components/agents/agent-page";

export const metadata: Metadata = { title: "Agent" };

export default async function Page({ params }: { params: Promise<{ name: string }> }): Promise<ReactNode> {
  const { name } = await params;
  return <AgentPage key={name} name={name} />;
}
