import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { CheckList } from "@/components/forms/check-list";
import { faultsUnder } from "@/components/forms/faults";
import { FormDialog } from "@/components/forms/form-dialog";
import { fromPairs, PairsField, toPairs } from "@/components/forms/pairs-field";
import { TagsInput } from "@/components/forms/tags-input";
import { useEditing } from "@/components/forms/use-save";
import { useCustomerSuggestions } from "@/components/forms/use-suggestions";
import { useIsWithinRights, useRoles } from "@/components/roles/use-roles";
import { useRequiresSingleSignOn } from "@/components/single-sign-on/use-required";
import { Field, Input } from "@/components/ui/field";
import type { MemberView } from "@/lib/admin/views/members";

type Props = { member?: MemberView; onSaved?: (email: string) => void; onClose: () => void };

export function MemberDialog({ member, onSaved, onClose }: Props): ReactNode {
  const tenant = useTenant();
  const { draft, change, bind, read, save } = useEditing(
    "members",
    member,
    (read) => ({
      email: read?.email ?? "",
      roles: read?.roles ?? [],
      customers: read?.customers ?? tenant.customers,
      attributes: toPairs(read?.attributes ?? {}),
    }),
    ({ email }) => `Saved ${email}.`,
  );
  const [typed, setTyped] = useState("");
  const customers = useCustomerSuggestions(typed);
  const isClosed = useRequiresSingleSignOn();
  const roles = useRoles().data?.roles ?? [];
  const isWithinRights = useIsWithinRights();
  const faultAt = faultsUnder(save.error, "/members/0");
  const entry = { ...draft, attributes: fromPairs(draft.attributes, read?.attributes) };
  return (
    <FormDialog
      title={member ? `Edit ${member.email}` : "New member"}
      description={
        !member &&
        (isClosed
          ? "They sign in through single sign-on, and from then on agents can act for them."
          : "Agents can act for them at once. To sign in with a password, they need an invitation, which comes next.")
      }
      action={member ? "Save" : "Add member"}
      change={save}
      onSubmit={() => save.mutate(entry, { onSuccess: () => (onSaved ? onSaved(draft.email) : onClose()) })}
      onClose={onClose}
    >
      {!member && (
        <Field label="Email" error={faultAt("email")}>
          <Input required type="email" autoComplete="off" {...bind("email")} />
        </Field>
      )}
      <CheckList
        label="Roles"
        error={faultAt("roles")}
        choices={roles.map(({ name }) => name).filter((name) => isWithinRights([name]))}
        values={draft.roles}
        onChange={(chosen) => change({ roles: chosen })}
      />
      <Field
        label="Customers"
        hint="Limits their Plans, audit log and tokens to these customers. Empty: no limit."
        error={faultAt("customers")}
      >
        <TagsInput
          values={draft.customers}
          suggestions={customers}
          onType={setTyped}
          onChange={(keys) => change({ customers: keys })}
        />
      </Field>
      <PairsField
        label="Attributes"
        noun="attribute"
        hint="Such as their login in an App, which a Connection sends as {principal.attributes.login}."
        error={faultAt("attributes")}
        pairs={draft.attributes}
        onChange={(attributes) => change({ attributes })}
      />
    </FormDialog>
  );
}
