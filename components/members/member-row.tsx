import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { RemoveDialog } from "@/components/forms/remove-dialog";
import { ActionsMenu, Chips, Muted, PairChips } from "@/components/listing/cells";
import { WIDE } from "@/components/listing/list-card";
import type { OpenDialog } from "@/components/listing/use-dialogs";
import { Badge } from "@/components/ui/badge";
import { MenuItem, MenuSeparator } from "@/components/ui/dropdown-menu";
import { Td, Tr } from "@/components/ui/table";
import type { MemberView } from "@/lib/admin/views/members";
import { LinkDialog } from "./link-dialog";
import { MemberDialog } from "./member-dialog";

export const MEMBER_COLUMNS = ["Member", "Roles", "~Customers", "~Attributes", ""];

export function MemberRow({ member, open }: { member: MemberView; open: OpenDialog }): ReactNode {
  const { email, status } = member;
  const isYou = useTenant().me.email === email;
  const link = status === "joined" ? "password-resets" : "invitations";
  const removal = (onClose: () => void): ReactNode => (
    <RemoveDialog section="members" name={email} entry={member} onClose={onClose}>
      They can no longer enter this tenant. Their tokens and Assignments are revoked, so no agent can act for them.
    </RemoveDialog>
  );
  return (
    <Tr>
      <Td>
        <span className="wrap-anywhere mr-2 font-medium">{email}</span>
        {isYou && <Badge>You</Badge>}
        {status === "invited" && <Badge tone="accent">Invited</Badge>}
        {status === "not_invited" && <Badge tone="warning">Not invited</Badge>}
      </Td>
      <Td>{member.roles.join(", ") || <Muted>None</Muted>}</Td>
      <Td className={WIDE}>
        <Chips values={member.customers} none="All" />
      </Td>
      <Td className={WIDE}>
        <PairChips values={member.attributes} />
      </Td>
      <Td>
        <ActionsMenu name={email}>
          <MenuItem onSelect={() => open((onClose) => <MemberDialog member={member} onClose={onClose} />)}>
            Edit
          </MenuItem>
          <MenuItem onSelect={() => open((onClose) => <LinkDialog kind={link} email={email} onClose={onClose} />)}>
            {{ joined: "Reset password", invited: "Invite again", not_invited: "Invite" }[status]}
          </MenuItem>
          <MenuSeparator />
          <MenuItem danger onSelect={() => open(removal)}>
            Remove
          </MenuItem>
        </ActionsMenu>
      </Td>
    </Tr>
  );
}
