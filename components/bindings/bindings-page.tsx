"use client";

import { Link2 } from "lucide-react";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { useUrlFilters } from "@/components/api/use-url-filters";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Page, PageHeader } from "@/components/ui/page-header";
import { QueryState } from "@/components/ui/query-state";
import { Tab, TabList, TabPanel, Tabs } from "@/components/ui/tabs";
import type { AssignmentKey } from "@/lib/admin/views/assignment-keys";
import { OwnerTable } from "./owner-table";

const SCOPES = [
  { scope: "customer", label: "Customers" },
  { scope: "principal", label: "Members" },
  { scope: "tenant", label: "Tenant" },
] as const;

function ScopeTabs({ keys }: { keys: AssignmentKey[] }): ReactNode {
  const { base } = useTenant();
  const [filters, change] = useUrlFilters({ scope: "", search: "", unassigned: "" });
  const used = SCOPES.filter(({ scope }) => keys.some((key) => key.scope === scope));
  const shown = used.find(({ scope }) => scope === filters.scope) ?? used[0];
  if (!shown) {
    return (
      <Card>
        <EmptyState
          icon={Link2}
          title="Nothing needs assigning"
          action={<ButtonLink href={`${base}/agents`}>Go to agents</ButtonLink>}
        >
          To give each customer or member their own Connection, edit an agent and set a binding to use the Connection
          assigned to them.
        </EmptyState>
      </Card>
    );
  }
  return (
    <Tabs value={shown.scope} onValueChange={(scope) => change({ scope, search: "", unassigned: "" })}>
      <TabList aria-label="Scopes">
        {used.map(({ scope, label }) => (
          <Tab key={scope} value={scope}>
            {label}
          </Tab>
        ))}
      </TabList>
      <TabPanel value={shown.scope}>
        <OwnerTable key={shown.scope} {...shown} columns={keys.filter(({ scope }) => scope === shown.scope)} />
      </TabPanel>
    </Tabs>
  );
}

export function BindingsPage(): ReactNode {
  const query = useApi(useTenant().api("GET /assignments/keys"));
  return (
    <Page>
      <PageHeader
        title="Bindings"
        description="Which Connection an agent uses for whom. Without an Assignment, the call is refused. Nobody else's Connection is used instead."
      />
      <QueryState query={query}>{({ keys }) => <ScopeTabs keys={keys} />}</QueryState>
    </Page>
  );
}
