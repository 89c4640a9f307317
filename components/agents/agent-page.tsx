"use client";

import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { useUrlFilters } from "@/components/api/use-url-filters";
import { TroubleNotices } from "@/components/health/health";
import { type OpenDialog, useDialogs } from "@/components/listing/use-dialogs";
import { useSearch } from "@/components/listing/use-search";
import { AgentTokenList } from "@/components/tokens/agent-token-list";
import { Page, PageHeader } from "@/components/ui/page-header";
import { QueryState } from "@/components/ui/query-state";
import { Tab, TabList, TabPanel, Tabs } from "@/components/ui/tabs";
import { VisibleText } from "@/components/ui/visible-text";
import type { AgentView } from "@/lib/admin/views/agents";
import { Abilities } from "./abilities";
import { AgentActions } from "./agent-actions";
import { AgentStatus, RedeployNotice } from "./agent-status";
import { AgentWrites } from "./agent-writes";
import { DeploymentList } from "./deployment-list";
import { ManifestCard } from "./manifest-card";
import { WhyPanel } from "./why-panel";

const NO_TOKENS = "Issue one to get the settings for your MCP client.";

function AgentTabs({ agent, open }: { agent: AgentView; open: OpenDialog }): ReactNode {
  const [{ tab }, change] = useUrlFilters({ tab: "abilities" });
  const { can } = useTenant();
  const [search, searchBox] = useSearch("Search tokens");
  const { name, manifest } = agent;
  const tokens = <AgentTokenList query={{ agent: name, search }} advice={NO_TOKENS} open={open} />;
  if (!manifest) return tokens;
  return (
    <Tabs
      value={
        ["manifest", "deployments", "tokens", "why", can("plans.read") && "writes"].includes(tab) ? tab : "abilities"
      }
      onValueChange={(value) => change({ tab: value })}
    >
      <TabList aria-label="About this agent">
        <Tab value="abilities">Access</Tab>
        <Tab value="manifest">Manifest</Tab>
        <Tab value="deployments" count={agent.deployment}>
          Deployments
        </Tab>
        <Tab value="tokens">Tokens</Tab>
        {can("plans.read") && <Tab value="writes">Writes</Tab>}
        <Tab value="why">Why?</Tab>
      </TabList>
      <TabPanel value="abilities">
        <Abilities agent={name} />
      </TabPanel>
      <TabPanel value="manifest">
        <ManifestCard manifest={manifest} />
      </TabPanel>
      <TabPanel value="deployments">
        <DeploymentList agent={name} />
      </TabPanel>
      <TabPanel value="tokens">
        <div className="flex flex-col gap-3">
          {searchBox}
          {tokens}
        </div>
      </TabPanel>
      <TabPanel value="writes">
        <AgentWrites agent={agent} open={open} />
      </TabPanel>
      <TabPanel value="why">
        <WhyPanel agent={name} manifest={manifest} />
      </TabPanel>
    </Tabs>
  );
}

export function AgentPage({ name }: { name: string }): ReactNode {
  const { api, base } = useTenant();
  const query = useApi(api("GET /agents/{agent}", { agent: name }));
  const [dialog, open] = useDialogs();
  return (
    <Page>
      <QueryState query={query}>
        {({ agent }) => (
          <>
            <PageHeader
              back={{ href: `${base}/agents`, label: "Agents" }}
              title={agent.name}
              badge={<AgentStatus agent={agent} />}
              description={
                agent.description && (
                  <p className="wrap-anywhere">
                    <VisibleText text={agent.description} />
                  </p>
                )
              }
              actions={<AgentActions agent={agent} open={open} />}
            />
            <TroubleNotices troubles={agent.troubles.filter(({ code }) => code !== "disabled")} />
            <RedeployNotice agent={agent} />
            <AgentTabs agent={agent} open={open} />
          </>
        )}
      </QueryState>
      {dialog}
    </Page>
  );
}
