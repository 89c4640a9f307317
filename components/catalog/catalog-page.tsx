"use client";

import { Library, Plug } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { usePages } from "@/components/api/use-pages";
import { PageButton } from "@/components/shell/page-link";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { plural } from "@/components/ui/format";
import { LoadMore } from "@/components/ui/load-more";
import { Page, PageHeader } from "@/components/ui/page-header";
import { QueryState } from "@/components/ui/query-state";
import type { AppSummary } from "@/lib/catalog/apps";
import { LoadContract } from "./load-contract";
import { ResourceList } from "./resource-list";

function AppCard({ app }: { app: AppSummary }): ReactNode {
  const { base } = useTenant();
  return (
    <Link href={`${base}/apps/${app.key}`} className="flex h-full flex-col gap-1 rounded-lg border p-3 hover:bg-subtle">
      <span className="flex items-center gap-2">
        <span className="truncate font-semibold">{app.name}</span>
        {app.disabled && <Badge tone="warning">Disabled</Badge>}
      </span>
      <span className="wrap-anywhere line-clamp-2 text-muted">{app.description}</span>
      <span className="mt-auto pt-1 text-muted text-xs">
        {plural(app.resource_count, "Resource")}
        {app.left_out.length > 0 && `, ${app.left_out.length} left out`}
      </span>
    </Link>
  );
}

export function CatalogPage(): ReactNode {
  const tenant = useTenant();
  const apps = usePages(tenant.api("GET /apps", { limit: 12 }), "apps");
  const [isLoading, setLoading] = useState(false);
  const mayAdd = tenant.can("config.apply");
  return (
    <Page>
      <PageHeader
        title="Catalog"
        description="What each App declares. Agents get their tools from it."
        actions={
          mayAdd && (
            <>
              <Button onClick={() => setLoading(true)}>Load a Contract</Button>
              <PageButton variant="primary" to="/connect">
                <Plug />
                Connect an App
              </PageButton>
            </>
          )
        }
      />
      <QueryState query={apps}>
        {(found) =>
          found.length === 0 ? (
            <Card>
              <EmptyState icon={Library} title="No App yet">
                {mayAdd
                  ? "Connect an App by its OpenAPI document or its MCP server, or load a Contract that it already has."
                  : "Ask an owner to connect an App."}
              </EmptyState>
            </Card>
          ) : (
            <>
              <ul aria-label="Apps" className="grid grid-cols-1 gap-3 sm:grid-cols-2 lg:grid-cols-3">
                {found.map((app) => (
                  <li key={app.key}>
                    <AppCard app={app} />
                  </li>
                ))}
              </ul>
              <LoadMore pages={apps} />
              <ResourceList />
            </>
          )
        }
      </QueryState>
      {isLoading && <LoadContract onClose={() => setLoading(false)} />}
    </Page>
  );
}
