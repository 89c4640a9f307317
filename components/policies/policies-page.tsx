"use client";

import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { usePages } from "@/components/api/use-pages";
import { shortCrn } from "@/components/connections/crn";
import { RemoveDialog } from "@/components/forms/remove-dialog";
import { TroubleLines } from "@/components/health/health";
import { AddButton } from "@/components/listing/add-button";
import { ActionsMenu, AgentLinks, Chips, Muted } from "@/components/listing/cells";
import { ListCard, WIDE } from "@/components/listing/list-card";
import { type OpenDialog, useDialogs } from "@/components/listing/use-dialogs";
import { useSearch } from "@/components/listing/use-search";
import { Badge } from "@/components/ui/badge";
import { MenuItem } from "@/components/ui/dropdown-menu";
import { EmptyState } from "@/components/ui/empty-state";
import { humanize } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { Page, PageHeader } from "@/components/ui/page-header";
import { Td, Tr } from "@/components/ui/table";
import type { PolicyView } from "@/lib/admin/views/policies";
import { PolicyDialog } from "./policy-dialog";

function PolicyRow({ policy, open }: { policy: PolicyView; open: OpenDialog }): ReactNode {
  const { slug } = useTenant();
  const { name, statements, agents } = policy;
  const removal = (onClose: () => void): ReactNode => (
    <RemoveDialog section="policies" name={name} entry={policy} onClose={onClose}>
      <p>It stops applying at once.</p>
      {agents.length > 0 && statements.some(({ effect }) => effect === "deny") && (
        <Notice tone="warning">What it denies becomes possible wherever another Policy allows it.</Notice>
      )}
    </RemoveDialog>
  );
  return (
    <Tr>
      <Td className="font-medium">{name}</Td>
      <Td>
        {statements.length === 0 && <Muted>None</Muted>}
        {statements.map(({ effect, operations, connections }, at) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a statement has no name
          <p key={at} className="flex flex-wrap items-center gap-1.5 py-1">
            <Badge tone={effect === "allow" ? "success" : "danger"}>{humanize(effect)}</Badge>
            <Chips values={operations} />
            <Muted>on</Muted>
            <Chips values={connections.map((crn) => shortCrn(crn, slug))} />
          </p>
        ))}
        <TroubleLines troubles={policy.troubles} />
      </Td>
      <Td className={WIDE}>
        <AgentLinks names={agents} />
      </Td>
      <Td>
        <ActionsMenu name={name}>
          <MenuItem onSelect={() => open((onClose) => <PolicyDialog policy={policy} onClose={onClose} />)}>
            Edit
          </MenuItem>
          <MenuItem danger onSelect={() => open(removal)}>
            Remove
          </MenuItem>
        </ActionsMenu>
      </Td>
    </Tr>
  );
}

export function PoliciesPage(): ReactNode {
  const [search, searchBox] = useSearch("Search Policies");
  const [dialog, open] = useDialogs();
  const list = usePages(useTenant().api("GET /policies", { search }), "policies");
  return (
    <Page>
      <PageHeader
        title="Policies"
        description={'What an agent may call. To try a call against them, open the agent\'s "Why?" tab.'}
        actions={
          <AddButton onClick={() => open((onClose) => <PolicyDialog onClose={onClose} />)}>New Policy</AddButton>
        }
      />
      {searchBox}
      <ListCard
        label="Policies"
        columns={["Policy", "Statements", "~Used by", ""]}
        list={list}
        narrowed={search !== ""}
        empty={
          <EmptyState icon={ShieldCheck} title="No Policies yet">
            An agent can call nothing until a Policy allows it. Add one, then tick it in the agent's manifest.
          </EmptyState>
        }
      >
        {(policy) => <PolicyRow key={policy.name} policy={policy} open={open} />}
      </ListCard>
      {dialog}
    </Page>
  );
}
