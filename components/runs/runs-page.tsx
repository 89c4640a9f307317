"use client";

import { Activity } from "lucide-react";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { usePages } from "@/components/api/use-pages";
import { useUrlFilters } from "@/components/api/use-url-filters";
import { useMatches } from "@/components/forms/use-suggestions";
import { Muted, NameLink, When } from "@/components/listing/cells";
import { FilterSelect } from "@/components/listing/filter-select";
import { ListCard, WIDE } from "@/components/listing/list-card";
import { useSearch } from "@/components/listing/use-search";
import { EmptyState } from "@/components/ui/empty-state";
import { Page, PageHeader } from "@/components/ui/page-header";
import { Td, Tr } from "@/components/ui/table";

export function RunsPage(): ReactNode {
  const [search, searchBox] = useSearch("Search members and customers");
  const [{ agent }, change] = useUrlFilters({ agent: "" });
  const { api } = useTenant();
  const agents = useMatches(api("GET /agents", { limit: 500 }), "audit.read")?.agents.map(({ name }) => name) ?? [];
  const list = usePages(api("GET /runs", { search, agent }), "runs");
  return (
    <Page>
      <PageHeader
        title="Runs"
        description="A Run is one piece of an agent's work. It keeps the Connections and Contracts that it began with."
      />
      <div className="flex flex-wrap gap-2">
        {searchBox}
        <FilterSelect noun="agent" value={agent} choices={agents} onChange={(value) => change({ agent: value })} />
      </div>
      <ListCard
        label="Runs"
        columns={["Run", "~Customer", "~Deployment", "Began"]}
        list={list}
        narrowed={Boolean(search || agent)}
        empty={
          <EmptyState icon={Activity} title="No Runs yet">
            One begins with an agent's first call. Issue a token under Agents, and give it to a client.
          </EmptyState>
        }
      >
        {(run) => (
          <Tr key={run.id}>
            <Td>
              <NameLink to={`/runs/${run.id}`}>
                {run.agent} <span className="font-normal text-muted">for</span> {run.principal}
              </NameLink>
            </Td>
            <Td className={WIDE}>{run.customer ?? <Muted>None</Muted>}</Td>
            <Td className={`${WIDE} tabular-nums`}>{run.deployment}</Td>
            <Td>
              <When time={run.created_at} />
            </Td>
          </Tr>
        )}
      </ListCard>
    </Page>
  );
}
