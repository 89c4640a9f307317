"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { useUrlFilters } from "@/components/api/use-url-filters";
import { AppConnections } from "@/components/health/app-connections";
import { useDialogs } from "@/components/listing/use-dialogs";
import { Badge } from "@/components/ui/badge";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card, CardHeader } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Fact, Facts } from "@/components/ui/facts";
import { Notice } from "@/components/ui/notice";
import { Page, PageHeader } from "@/components/ui/page-header";
import { QueryState } from "@/components/ui/query-state";
import { Tab, TabList, TabPanel, Tabs } from "@/components/ui/tabs";
import type { AppView } from "@/lib/catalog/apps";
import { AppActions } from "./app-actions";
import { DeployDialog } from "./deploy-dialog";
import { Guides } from "./guides";
import { Code, shortHash } from "./marks";
import { OperationList, Reasons } from "./operation-list";
import { Pins } from "./pins";
import { ResourceList } from "./resource-list";
import { Revisions } from "./revisions";

const TABS = ["resources", "tools", "guides", "revisions"];

function OlderPins({ app }: { app: AppView }): ReactNode {
  const tenant = useTenant();
  const [dialog, open] = useDialogs();
  const behind = app.agents.filter(({ revision }) => revision !== app.revision).map(({ name }) => name);
  if (behind.length === 0) return dialog;
  const action = tenant.can("config.apply") && (
    <Button size="sm" onClick={() => open((onClose) => <DeployDialog app={app.key} onClose={onClose} />)}>
      Deploy agents
    </Button>
  );
  return (
    <>
      <Notice tone="warning" title={`Still on an earlier revision: ${behind.join(", ")}`} action={action}>
        An agent keeps its revision until it is deployed again. New permissions and hidden fields already apply to it.
      </Notice>
      {dialog}
    </>
  );
}

function AwaitingTools({ app }: { app: AppView }): ReactNode {
  const { base, can } = useTenant();
  const action = can("config.apply") && (
    <ButtonLink size="sm" href={`${base}/connect?app=${app.key}`}>
      Choose its tools
    </ButtonLink>
  );
  return (
    <Notice tone="warning" title="Its tools have not been chosen" action={action}>
      No agent can use it until they are.
    </Notice>
  );
}

function AppFacts({ app }: { app: AppView }): ReactNode {
  const { base, can } = useTenant();
  return (
    <Facts className="gap-y-1">
      {app.protocol === "mcp" && <Fact name="Kind">MCP server</Fact>}
      <Fact name="Revision">
        <Code>{shortHash(app.revision)}</Code>
      </Fact>
      {app.source_url && <Fact name="Loaded from">{app.source_url}</Fact>}
      {can("config.apply") && (
        <Fact name="Connections">
          <AppConnections app={app.key} />
        </Fact>
      )}
      <Fact name="Agents">
        <span className="flex flex-wrap gap-x-3">
          {app.agents.map(({ name }) => (
            <Link key={name} href={`${base}/agents/${name}`} className="link">
              {name}
            </Link>
          ))}
          {app.agents.length === 0 && "None yet. Give the App a Connection, and bind an agent to that."}
        </span>
      </Fact>
    </Facts>
  );
}

function AppTabs({ app }: { app: AppView }): ReactNode {
  const [{ tab }, change] = useUrlFilters({ tab: "resources" });
  return (
    <Tabs value={TABS.includes(tab) ? tab : "resources"} onValueChange={(key) => change({ tab: key })}>
      <TabList aria-label="Parts of the App">
        <Tab value="resources" count={app.resource_count}>
          Resources
        </Tab>
        <Tab value="tools" count={app.tools.length}>
          Tools
        </Tab>
        <Tab value="guides" count={app.guides.length}>
          Guides
        </Tab>
        <Tab value="revisions">Revisions</Tab>
      </TabList>
      <TabPanel value="resources" className="flex flex-col gap-4 empty:hidden">
        <ResourceList app={app.key} />
        {app.left_out.length > 0 && (
          <Card>
            <CardHeader title="Left out" description="Declared in the Contract, but no agent can see them." />
            <Reasons reasons={app.left_out} />
          </Card>
        )}
      </TabPanel>
      <TabPanel value="tools">
        <Card>
          {app.tools.length > 0 ? (
            <OperationList operations={app.tools} />
          ) : (
            <EmptyState title="No tools">
              Declare a {app.protocol === "mcp" ? "tool" : "call"} that belongs to no Resource under “tools” in the
              Contract.
            </EmptyState>
          )}
        </Card>
      </TabPanel>
      <TabPanel value="guides">
        <Guides app={app} />
      </TabPanel>
      <TabPanel value="revisions">
        <Revisions app={app} />
      </TabPanel>
    </Tabs>
  );
}

export function AppPage({ appKey }: { appKey: string }): ReactNode {
  const tenant = useTenant();
  const query = useApi(tenant.api("GET /apps/{key}", { key: appKey }));
  return (
    <Page>
      <QueryState query={query}>
        {({ app }) => (
          <>
            <PageHeader
              back={{ href: `${tenant.base}/catalog`, label: "Catalog" }}
              title={app.name}
              description={app.description}
              badge={app.disabled && <Badge tone="warning">Disabled</Badge>}
              actions={tenant.can("config.apply") && <AppActions app={app} />}
            />
            <AppFacts app={app} />
            <OlderPins app={app} />
            {app.awaits_tools ? <AwaitingTools app={app} /> : app.protocol === "mcp" && <Pins app={app} />}
            <AppTabs app={app} />
          </>
        )}
      </QueryState>
    </Page>
  );
}
