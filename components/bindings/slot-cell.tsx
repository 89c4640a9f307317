import { ChevronDown } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { ConnectLinkDialog } from "@/components/connections/connect-link-dialog";
import type { OpenDialog } from "@/components/listing/use-dialogs";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { DropdownMenu, MenuItem, MenuSeparator } from "@/components/ui/dropdown-menu";
import { visible } from "@/components/ui/visible-text";
import { identityOf, isAssigned, ownerName, type Slot } from "./slot";
import { AssignDialog, HistoryDialog, RevokeDialog } from "./slot-dialogs";

const TROUBLES = {
  active: null,
  revoked: "Revoked",
  connection_removed: "Connection removed",
  connection_disabled: "Disabled",
  needs_authorization: "Needs authorization",
};

/** Why a Run would not get through, if it would not. */
function troubleOf({ column, assignment }: Slot): string | null {
  if (!assignment) return "Unassigned";
  return TROUBLES[assignment.state] ?? ((column.app ?? assignment.app) === assignment.app ? null : "Another App");
}

export function SlotCell({ slot, open }: { slot: Slot; open: OpenDialog }): ReactNode {
  const { base } = useTenant();
  const { column, assignment } = slot;
  const { app } = column;
  const trouble = troubleOf(slot);
  const assigned = isAssigned(slot);
  const trigger = (
    <Button variant="ghost" size="sm" className="-ml-2 text-ink text-sm">
      <span className="sr-only">{`${column.key} for ${ownerName(slot.owner)}: `}</span>
      {assigned && assignment?.connection}
      {trouble && <Badge tone="warning">{trouble}</Badge>}
      <ChevronDown className="text-muted" />
    </Button>
  );
  return (
    <DropdownMenu trigger={trigger} align="start">
      <MenuItem onSelect={() => open((onClose) => <AssignDialog slot={slot} onClose={onClose} />)}>
        {assigned ? "Assign another Connection" : "Assign a Connection"}
      </MenuItem>
      {app && (
        <MenuItem
          onSelect={() =>
            open((onClose) => (
              <ConnectLinkDialog
                title={`Connect link for ${visible(ownerName(slot.owner))}`}
                app={app}
                assignment={identityOf(slot)}
                onClose={onClose}
              />
            ))
          }
        >
          Make a connect link
        </MenuItem>
      )}
      {assignment && (
        <MenuItem onSelect={() => open((onClose) => <HistoryDialog slot={slot} onClose={onClose} />)}>History</MenuItem>
      )}
      {assigned && (
        <>
          <MenuItem asChild>
            <Link href={`${base}/connections/${assignment?.connection}`}>Open the Connection</Link>
          </MenuItem>
          <MenuSeparator />
          <MenuItem danger onSelect={() => open((onClose) => <RevokeDialog slot={slot} onClose={onClose} />)}>
            Revoke
          </MenuItem>
        </>
      )}
    </DropdownMenu>
  );
}
