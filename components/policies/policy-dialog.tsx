import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { fullCrn, shortCrn } from "@/components/connections/crn";
import { faultsUnder } from "@/components/forms/faults";
import { FormDialog } from "@/components/forms/form-dialog";
import { RowList } from "@/components/forms/row-list";
import { useEditing } from "@/components/forms/use-save";
import { Field, Input } from "@/components/ui/field";
import type { Statement } from "@/lib/access/policy";
import type { PolicyView } from "@/lib/admin/views/policies";
import { StatementFields } from "./statement-fields";

const BLANK: Statement = { effect: "allow", connections: [], operations: [] };

function respell(statements: readonly Statement[], spell: (crn: string) => string): Statement[] {
  return statements.map((statement) => ({ ...statement, connections: statement.connections.map(spell) }));
}

export function PolicyDialog({ policy, onClose }: { policy?: PolicyView; onClose: () => void }): ReactNode {
  const { slug } = useTenant();
  const { draft, change, bind, read, save } = useEditing(
    "policies",
    policy,
    (read) => ({
      name: read?.name ?? "",
      statements: respell(read?.statements ?? [BLANK], (crn) => shortCrn(crn, slug)),
    }),
    ({ name }) => `Saved ${name}.`,
  );
  const faultAt = faultsUnder(save.error, "/policies/0");

  function submit(): void {
    const patterns = read?.statements.flatMap(({ connections }) => connections) ?? [];
    const statements = respell(draft.statements, (typed) => fullCrn(typed, slug, patterns));
    save.mutate({ name: draft.name.trim(), statements }, { onSuccess: onClose });
  }

  return (
    <FormDialog
      wide
      title={policy ? `Edit ${policy.name}` : "New Policy"}
      description="A change applies to the next call of every agent that uses it."
      action={policy ? "Save" : "Add Policy"}
      change={save}
      onSubmit={submit}
      onClose={onClose}
    >
      {!policy && (
        <Field label="Name" error={faultAt("name")}>
          <Input required placeholder="read-only" {...bind("name")} />
        </Field>
      )}
      <RowList
        boxed
        label="Statements"
        noun="statement"
        hint="Their order does not matter: a deny wins. * matches any characters."
        rows={draft.statements}
        blank={BLANK}
        onChange={(statements) => change({ statements })}
      >
        {(row, at) => <StatementFields row={row} faultAt={(path) => faultAt(`statements/${at}/${path}`)} />}
      </RowList>
    </FormDialog>
  );
}
