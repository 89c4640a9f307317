"use client";

import { Plug } from "lucide-react";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { usePages } from "@/components/api/use-pages";
import { useUrlFilters } from "@/components/api/use-url-filters";
import { useAppOutlines } from "@/components/forms/use-suggestions";
import { AddButton } from "@/components/listing/add-button";
import { NameLink } from "@/components/listing/cells";
import { FilterSelect } from "@/components/listing/filter-select";
import { ListCard, WIDE } from "@/components/listing/list-card";
import { useDialogs } from "@/components/listing/use-dialogs";
import { useSearch } from "@/components/listing/use-search";
import { PageButton } from "@/components/shell/page-link";
import { EmptyState } from "@/components/ui/empty-state";
import { Page, PageHeader } from "@/components/ui/page-header";
import { Td, Tr } from "@/components/ui/table";
import { visible } from "@/components/ui/visible-text";
import { ConnectionStatus } from "./connection-status";
import { CREDENTIAL_KINDS, kindOf } from "./credential";
import { NewConnectionDialog } from "./new-connection-dialog";
import { OpenLinks } from "./open-links";

export function ConnectionsPage(): ReactNode {
  const { api } = useTenant();
  const [search, searchBox] = useSearch("Search Connections");
  const [filters, change] = useUrlFilters({ app: "", customer: "" });
  const [dialog, open] = useDialogs();
  const apps = useAppOutlines() ?? [];
  const list = usePages(api("GET /connections", { search, ...filters }), "connections");
  const customers = list.data?.flatMap(({ customer }) => customer ?? []) ?? [];
  return (
    <Page>
      <PageHeader
        title="Connections"
        description="An App at an address, with a credential that agents use and never see."
        actions={
          <>
            <PageButton to="/connect">Connect a new App</PageButton>
            {apps.length > 0 && (
              <AddButton onClick={() => open((onClose) => <NewConnectionDialog onClose={onClose} />)}>
                New Connection
              </AddButton>
            )}
          </>
        }
      />
      <div className="flex flex-wrap gap-2">
        {searchBox}
        <FilterSelect
          noun="App"
          value={filters.app}
          choices={apps.map(({ key }) => key)}
          onChange={(app) => change({ app })}
        />
        <FilterSelect
          noun="customer"
          value={filters.customer}
          choices={customers}
          onChange={(customer) => change({ customer })}
        />
      </div>
      <ListCard
        label="Connections"
        columns={["Connection", "~App", "~Customer", "~Credential", "Status"]}
        list={list}
        narrowed={Boolean(search || filters.app || filters.customer)}
        empty={
          <EmptyState icon={Plug} title="No Connections yet">
            {apps.length > 0 ? "Add one to give an App its address and credential." : "Connect an App first."}
          </EmptyState>
        }
      >
        {(connection) => (
          <Tr key={connection.name}>
            <Td>
              <NameLink to={`/connections/${connection.name}`}>{connection.name}</NameLink>
              <p className="wrap-anywhere text-muted text-xs">{visible(connection.base_url)}</p>
            </Td>
            <Td className={WIDE}>{visible(apps.find(({ key }) => key === connection.app)?.name ?? connection.app)}</Td>
            <Td className={WIDE}>{connection.customer ?? <span className="text-muted">Any</span>}</Td>
            <Td className={WIDE}>{CREDENTIAL_KINDS[kindOf(connection.secret_type)].label}</Td>
            <Td>
              <ConnectionStatus connection={connection} />
            </Td>
          </Tr>
        )}
      </ListCard>
      <OpenLinks open={open} />
      {dialog}
    </Page>
  );
}
