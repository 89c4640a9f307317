"use client";

import { Bot } from "lucide-react";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { usePages } from "@/components/api/use-pages";
import { AddButton } from "@/components/listing/add-button";
import { Chips, NameLink, When } from "@/components/listing/cells";
import { ListCard, WIDE } from "@/components/listing/list-card";
import { useDialogs } from "@/components/listing/use-dialogs";
import { useSearch } from "@/components/listing/use-search";
import { EmptyState } from "@/components/ui/empty-state";
import { Page, PageHeader } from "@/components/ui/page-header";
import { Td, Tr } from "@/components/ui/table";
import { VisibleText } from "@/components/ui/visible-text";
import { NewAgentDialog } from "./agent-dialogs";
import { AgentStatus } from "./agent-status";

export function AgentsPage(): ReactNode {
  const { api, can } = useTenant();
  const [search, searchBox] = useSearch("Search agents");
  const [dialog, open] = useDialogs();
  const list = usePages(api("GET /agents", { search }), "agents");
  const configures = can("config.apply");
  return (
    <Page>
      <PageHeader
        title="Agents"
        description="Open one and issue a token to use it from an MCP client or from your own code."
        actions={
          configures && (
            <AddButton onClick={() => open((onClose) => <NewAgentDialog onClose={onClose} />)}>New agent</AddButton>
          )
        }
      />
      {searchBox}
      <ListCard
        label="Agents"
        columns={["Agent", ...(configures ? ["~Bindings"] : []), "~Deployed", "Status"]}
        list={list}
        narrowed={search !== ""}
        empty={
          <EmptyState icon={Bot} title="No agents yet">
            {configures ? "Add one, and bind it to the Connections that it may reach." : "Ask an owner to add one."}
          </EmptyState>
        }
      >
        {(agent) => (
          <Tr key={agent.name}>
            <Td className="w-2/5">
              <NameLink to={`/agents/${agent.name}`}>{agent.name}</NameLink>
              <p className="wrap-anywhere line-clamp-2 text-muted text-xs">
                <VisibleText text={agent.description ?? ""} />
              </p>
            </Td>
            {configures && (
              <Td className={WIDE}>
                <Chips values={Object.keys(agent.manifest?.bindings ?? {})} />
              </Td>
            )}
            <Td className={WIDE}>
              <When time={agent.deployed_at} />
            </Td>
            <Td>
              <AgentStatus agent={agent} />
            </Td>
          </Tr>
        )}
      </ListCard>
      {dialog}
    </Page>
  );
}
