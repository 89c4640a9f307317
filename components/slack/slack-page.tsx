"use client";

import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { Page, PageHeader } from "@/components/ui/page-header";
import { AppCard } from "./app-card";
import { LinkCard } from "./link-card";

export function SlackPage(): ReactNode {
  const { can } = useTenant();
  return (
    <Page>
      <PageHeader title="Slack" description="Get the Plans that await your vote as direct messages." />
      <LinkCard />
      {can("members.manage") && <AppCard />}
    </Page>
  );
}
