"use client";

import type { ReactNode } from "react";
import { RemoveDialog } from "@/components/forms/remove-dialog";
import { TroubleLines } from "@/components/health/health";
import { AddButton } from "@/components/listing/add-button";
import { ActionsMenu, Chips, NameLink } from "@/components/listing/cells";
import { ListCard, WIDE } from "@/components/listing/list-card";
import { type OpenDialog, useDialogs } from "@/components/listing/use-dialogs";
import { Badge } from "@/components/ui/badge";
import { MenuItem } from "@/components/ui/dropdown-menu";
import { plural } from "@/components/ui/format";
import { Page, PageHeader } from "@/components/ui/page-header";
import { Td, Tr } from "@/components/ui/table";
import type { RoleView } from "@/lib/admin/views/members";
import { RoleDialog } from "./role-dialog";
import { useIsWithinRights, useRoles } from "./use-roles";

function RoleRow({ role, open }: { role: RoleView; open: OpenDialog }): ReactNode {
  const { name } = role;
  const isWithinRights = useIsWithinRights();
  const members = plural(role.members, "member");
  const removal = (onClose: () => void): ReactNode => (
    <RemoveDialog section="roles" name={name} entry={role} onClose={onClose}>
      Whoever holds it loses it at their next request, and so do the agents that act for them.
    </RemoveDialog>
  );
  return (
    <Tr>
      <Td className="font-medium">
        <span className="mr-2">{name}</span>
        {role.built_in && <Badge>Built in</Badge>}
      </Td>
      <Td className="min-w-40">
        <Chips values={role.permissions} />
        <TroubleLines troubles={role.troubles} />
      </Td>
      <Td className={`${WIDE} whitespace-nowrap`}>
        <NameLink to={`/members?role=${name}`}>{members}</NameLink>
      </Td>
      <Td>
        {!role.built_in && isWithinRights([name]) && (
          <ActionsMenu name={name}>
            <MenuItem onSelect={() => open((onClose) => <RoleDialog role={role} onClose={onClose} />)}>Edit</MenuItem>
            <MenuItem danger onSelect={() => open(removal)}>
              Remove
            </MenuItem>
          </ActionsMenu>
        )}
      </Td>
    </Tr>
  );
}

export function RolesPage(): ReactNode {
  const query = useRoles();
  const [dialog, open] = useDialogs();
  return (
    <Page>
      <PageHeader
        title="Roles"
        description="Named sets of permissions. An agent can never do more than the member for whom it acts."
        actions={<AddButton onClick={() => open((onClose) => <RoleDialog onClose={onClose} />)}>New role</AddButton>}
      />
      <ListCard
        label="Roles"
        columns={["Role", "Permissions", "~Held by", ""]}
        list={{ ...query, data: query.data?.roles }}
      >
        {(role) => <RoleRow key={role.name} role={role} open={open} />}
      </ListCard>
      {dialog}
    </Page>
  );
}
