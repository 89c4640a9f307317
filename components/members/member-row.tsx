import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { RemoveDialog } from "@/components/forms/remove-dialog";
import { ActionsMenu, Chips, Muted, PairChips } from "@/components/listing/cells";
import { WIDE } from "@/components/listing/list-card";
import type { OpenDialog } from "@/components/listing/use-dialogs";
import { useIsWithinRights } from "@/components/roles/use-roles";
import { useRequiresSingleSignOn } from "@/components/single-sign-on/use-required";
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
  const isClosed = useRequiresSingleSignOn();
  const needsInvitation = status !== "joined" || member.single_sign_on_only;
  const makeLink = (kind: "invitations" | "password-resets"): void =>
    open((onClose) => <LinkDialog kind={kind} email={email} onClose={onClose} />);
  const mayManage = useIsWithinRights()(member.roles, member.customers);
  const removal = (onClose: () => void): ReactNode => (
    <RemoveDialog section="members" name={email} entry={member} onClose={onClose}>
      They can no longer enter this tenant. Their tokens and Assignments are revoked, so no agent can act for them.
    </RemoveDialog>
  );
  return (
    <Tr>
      <Td>
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <span className="wrap-anywhere font-medium">{email}</span>
          {isYou && <Badge>You</Badge>}
          {member.has_invitation && <Badge tone="accent">Invited</Badge>}
          {status === "not_invited" && !isClosed && <Badge tone="warning">Not invited</Badge>}
          {member.single_sign_on_only && !isClosed && <Badge>Single sign-on only</Badge>}
          {member.tokens_paused && <Badge tone="warning">Paused until they sign in</Badge>}
        </div>
      </Td>
      <Td className="wrap-anywhere min-w-24">{member.roles.join(", ") || <Muted>None</Muted>}</Td>
      <Td className={WIDE}>
        <Chips values={member.customers} none="All" />
      </Td>
      <Td className={WIDE}>
        <PairChips values={member.attributes} />
      </Td>
      <Td>
        {mayManage && (
          <ActionsMenu name={email}>
            <MenuItem onSelect={() => open((onClose) => <MemberDialog member={member} onClose={onClose} />)}>
              Edit
            </MenuItem>
            {needsInvitation && !isClosed && (
              <MenuItem onSelect={() => makeLink("invitations")}>
                {member.has_invitation ? "Invite again" : "Invite"}
              </MenuItem>
            )}
            {member.has_password && !isClosed && (
              <MenuItem onSelect={() => makeLink("password-resets")}>Reset password</MenuItem>
            )}
            <MenuSeparator />
            <MenuItem danger onSelect={() => open(removal)}>
              Remove
            </MenuItem>
          </ActionsMenu>
        )}
      </Td>
    </Tr>
  );
}
