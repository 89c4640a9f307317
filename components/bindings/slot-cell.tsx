import { ChevronDown } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { ConnectLinkDialog } from "@/components/connections/connect-link-dialog";
import { HealthBadge } from "@/components/health/health";
import type { OpenDialog } from "@/components/listing/use-dialogs";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { DropdownMenu, MenuItem, MenuLabel, MenuSeparator } from "@/components/ui/dropdown-menu";
import { visible } from "@/components/ui/visible-text";
import { identityOf, isAssigned, ownerName, type Slot } from "./slot";
import { AssignDialog, HistoryDialog, RevokeDialog } from "./slot-dialogs";

export function SlotCell({ slot, open }: { slot: Slot; open: OpenDialog }): ReactNode {
  const { base } = useTenant();
  const { column, assignment } = slot;
  const { app } = column;
  const troubles = assignment?.troubles ?? [];
  const assigned = isAssigned(slot);
  const trigger = (
    <Button
      variant="ghost"
      size="sm"
      className="wrap-anywhere -ml-2 h-auto min-h-7 min-w-28 flex-wrap justify-start whitespace-normal py-0.5 text-left text-ink text-sm"
    >
      <span className="sr-only">{`${column.key} for ${ownerName(slot.owner)}: `}</span>
      {assigned && assignment?.connection}
      {assigned ? (
        <HealthBadge troubles={troubles} />
      ) : (
        <Badge tone="warning">{assignment ? "Revoked" : "Unassigned"}</Badge>
      )}
      <ChevronDown className="text-muted" />
    </Button>
  );
  return (
    <DropdownMenu trigger={trigger} align="start">
      {troubles.map(({ detail }) => (
        <MenuLabel key={detail}>
          <span className="wrap-anywhere block max-w-72 whitespace-normal">{visible(detail)}</span>
        </MenuLabel>
      ))}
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
