import type { ReactNode } from "react";
import { faultsUnder } from "@/components/forms/faults";
import { FormDialog } from "@/components/forms/form-dialog";
import { fromPairs, PairsField, toPairs } from "@/components/forms/pairs-field";
import { useEditing } from "@/components/forms/use-save";
import { Field, Input } from "@/components/ui/field";
import type { CustomerView } from "@/lib/admin/views/customers";

export function CustomerDialog({ customer, onClose }: { customer?: CustomerView; onClose: () => void }): ReactNode {
  const { draft, change, bind, read, save } = useEditing(
    "customers",
    customer,
    (read) => ({ key: read?.key ?? "", name: read?.name ?? "", attributes: toPairs(read?.attributes ?? {}) }),
    ({ key, name }) => `Saved ${name || key}.`,
  );
  const faultAt = faultsUnder(save.error, "/customers/0");
  const entry = {
    key: draft.key.trim(),
    name: draft.name.trim() || undefined,
    attributes: fromPairs(draft.attributes, read?.attributes),
  };
  return (
    <FormDialog
      title={customer ? `Edit ${customer.key}` : "New customer"}
      action={customer ? "Save" : "Add customer"}
      change={save}
      onSubmit={() => save.mutate(entry, { onSuccess: onClose })}
      onClose={onClose}
    >
      <Field label="Name" error={faultAt("name")}>
        <Input placeholder="Globex" {...bind("name")} />
      </Field>
      {!customer && (
        <Field
          label="Key"
          hint="How tokens and Assignments name this customer. It cannot change."
          error={faultAt("key")}
        >
          <Input required placeholder="globex" {...bind("key")} />
        </Field>
      )}
      <PairsField
        label="Attributes"
        noun="attribute"
        hint="A Connection can send one to its App as {customer.attributes.NAME}."
        error={faultAt("attributes")}
        pairs={draft.attributes}
        onChange={(attributes) => change({ attributes })}
      />
    </FormDialog>
  );
}
