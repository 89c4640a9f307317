import type { ReactNode } from "react";
import { faultsUnder } from "@/components/forms/faults";
import { FormDialog } from "@/components/forms/form-dialog";
import { TagsInput } from "@/components/forms/tags-input";
import { useEditing } from "@/components/forms/use-save";
import { Field, Input } from "@/components/ui/field";
import type { RoleView } from "@/lib/admin/views/members";
import { PermissionPicker } from "./permission-picker";

export function RoleDialog({ role, onClose }: { role?: RoleView; onClose: () => void }): ReactNode {
  const { draft, change, bind, save } = useEditing(
    "roles",
    role,
    (read) => ({ name: read?.name ?? "", permissions: read?.permissions ?? [] }),
    ({ name }) => `Saved ${name}.`,
  );
  const faultAt = faultsUnder(save.error, "/roles/0");
  const setPermissions = (permissions: string[]): void => change({ permissions });
  return (
    <FormDialog
      wide
      title={role ? `Edit ${role.name}` : "New role"}
      description="You can grant only what you hold yourself."
      action={role ? "Save" : "Add role"}
      change={save}
      onSubmit={() => save.mutate({ ...draft, name: draft.name.trim() }, { onSuccess: onClose })}
      onClose={onClose}
    >
      {!role && (
        <Field label="Name" error={faultAt("name")}>
          <Input required placeholder="support-staff" {...bind("name")} />
        </Field>
      )}
      <PermissionPicker permissions={draft.permissions} onChange={setPermissions} />
      <Field
        label="Granted"
        hint="Tick permissions above, or type a pattern such as notes.* or *.read."
        error={faultAt("permissions")}
      >
        <TagsInput values={draft.permissions} onChange={setPermissions} />
      </Field>
    </FormDialog>
  );
}
