"use client";

import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { usePages } from "@/components/api/use-pages";
import { useUrlFilters } from "@/components/api/use-url-filters";
import { AddButton } from "@/components/listing/add-button";
import { FilterSelect } from "@/components/listing/filter-select";
import { ListCard } from "@/components/listing/list-card";
import { useDialogs } from "@/components/listing/use-dialogs";
import { useSearch } from "@/components/listing/use-search";
import { useRoles } from "@/components/roles/use-roles";
import { SingleSignOnCard } from "@/components/single-sign-on/single-sign-on-card";
import { useRequiresSingleSignOn } from "@/components/single-sign-on/use-required";
import { Page, PageHeader } from "@/components/ui/page-header";
import { LinkDialog } from "./link-dialog";
import { MemberDialog } from "./member-dialog";
import { MEMBER_COLUMNS, MemberRow } from "./member-row";

export function MembersPage(): ReactNode {
  const [search, searchBox] = useSearch("Search members");
  const [{ role }, change] = useUrlFilters({ role: "" });
  const [dialog, open] = useDialogs();
  const roles = useRoles().data?.roles.map(({ name }) => name) ?? [];
  const isClosed = useRequiresSingleSignOn();
  const list = usePages(useTenant().api("GET /members", { search, role }), "members");

  const invite = (email: string): void =>
    open((onClose) => <LinkDialog kind="invitations" email={email} onClose={onClose} />);
  const add = (): void => open((onClose) => <MemberDialog onSaved={isClosed ? undefined : invite} onClose={onClose} />);
  return (
    <Page>
      <PageHeader
        title="Members"
        description="The people who review Plans, and for whom agents act."
        actions={<AddButton onClick={add}>New member</AddButton>}
      />
      <div className="flex flex-wrap gap-2">
        {searchBox}
        <FilterSelect noun="role" value={role} choices={roles} onChange={(value) => change({ role: value })} />
      </div>
      <ListCard label="Members" columns={MEMBER_COLUMNS} list={list} narrowed>
        {(member) => <MemberRow key={member.email} member={member} open={open} />}
      </ListCard>
      <SingleSignOnCard />
      {dialog}
    </Page>
  );
}
