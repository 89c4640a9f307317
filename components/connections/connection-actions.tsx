import Link from "next/link";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { DisableDialog } from "@/components/forms/disable-dialog";
import { RemoveDialog } from "@/components/forms/remove-dialog";
import { ActionsMenu } from "@/components/listing/cells";
import type { OpenDialog } from "@/components/listing/use-dialogs";
import { Button } from "@/components/ui/button";
import { MenuItem, MenuSeparator } from "@/components/ui/dropdown-menu";
import type { ConnectionDetail } from "@/lib/admin/views/connections";
import { TestDialog } from "./connection-test";
import { EditConnectionDialog } from "./edit-connection-dialog";
import { useAmendConnection } from "./use-amend-connection";

export function ConnectionActions({ connection, open }: { connection: ConnectionDetail; open: OpenDialog }): ReactNode {
  const { base, can } = useTenant();
  const router = useRouter();
  const { name } = connection;
  const removal = (onClose: () => void): ReactNode => (
    <RemoveDialog
      section="connections"
      name={name}
      entry={connection}
      onClose={onClose}
      onRemoved={() => router.replace(`${base}/connections`)}
    >
      Its credential is erased, and its name can never be used again. To stop it for a while, disable it instead.
    </RemoveDialog>
  );
  return (
    <>
      <Button onClick={() => open((onClose) => <TestDialog connection={connection} onClose={onClose} />)}>Test</Button>
      <Button onClick={() => open((onClose) => <EditConnectionDialog connection={connection} onClose={onClose} />)}>
        Edit
      </Button>
      <Button
        onClick={() =>
          open((onClose) => <DisableDialog subject={connection} useAmend={useAmendConnection} onClose={onClose} />)
        }
      >
        {connection.disabled ? "Enable" : "Disable"}
      </Button>
      <ActionsMenu name={name}>
        {can("audit.read") && (
          <>
            <MenuItem asChild>
              <Link href={`${base}/audit?connection=${name}`}>Audit log</Link>
            </MenuItem>
            <MenuSeparator />
          </>
        )}
        <MenuItem danger onSelect={() => open(removal)}>
          Remove
        </MenuItem>
      </ActionsMenu>
    </>
  );
}
