"use client";

import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page-header";
import { QueryState } from "@/components/ui/query-state";
import type { AppView } from "@/lib/catalog/apps";
import { ImportAgain } from "./import-again";
import { Wizard } from "./wizard";

function Server({ app }: { app: AppView }): ReactNode {
  const { base } = useTenant();
  // The wizard's last page comes after the App has its tools.
  const [isWaiting] = useState(app.awaits_tools);
  if (isWaiting) return <Wizard saved={app.key} />;
  return (
    <EmptyState
      title={`${app.name} is an MCP server`}
      action={<ButtonLink href={`${base}/apps/${app.key}`}>Go to its page</ButtonLink>}
    >
      Its page shows how the server's tools have changed, and accepts that as a revision.
    </EmptyState>
  );
}

function SavedApp({ appKey }: { appKey: string }): ReactNode {
  const query = useApi(useTenant().api("GET /apps/{key}", { key: appKey }));
  return (
    <QueryState query={query}>
      {({ app }) => (app.protocol === "mcp" ? <Server app={app} /> : <ImportAgain app={appKey} />)}
    </QueryState>
  );
}

export function ConnectPage(): ReactNode {
  const app = useSearchParams().get("app");
  return <Page className="max-w-3xl">{app ? <SavedApp key={app} appKey={app} /> : <Wizard />}</Page>;
}
