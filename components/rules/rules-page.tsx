"use client";

import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { Page, PageHeader } from "@/components/ui/page-header";
import { QueryState } from "@/components/ui/query-state";
import { RulesEditor } from "./rules-editor";

export function RulesPage(): ReactNode {
  const list = useApi(useTenant().api("GET /rules"));
  return (
    <Page>
      <PageHeader
        title="Rules"
        description="Which writes are approved automatically, which are rejected, and who must approve the rest."
      />
      <QueryState query={list}>{(saved) => <RulesEditor saved={saved} />}</QueryState>
    </Page>
  );
}
