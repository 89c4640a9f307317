import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SlackPage } from "@/components/slack/slack-page";

export const metadata: Metadata = { title: "Slack" };

export default function Page(): ReactNode {
  return <SlackPage />;
}
