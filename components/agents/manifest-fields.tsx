import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { CheckList } from "@/components/forms/check-list";
import type { FaultAt } from "@/components/forms/faults";
import type { Drafting } from "@/components/forms/use-draft";
import { useMatches } from "@/components/forms/use-suggestions";
import { Field, Textarea } from "@/components/ui/field";
import { BindingFields } from "./binding-fields";
import type { ManifestDraft } from "./manifest-draft";
import { ToolFields } from "./tool-fields";

export function ManifestFields({
  manifest,
  faultAt,
}: {
  manifest: Drafting<ManifestDraft>;
  faultAt: FaultAt;
}): ReactNode {
  const { draft, change, bind } = manifest;
  const known = useMatches(useTenant().api("GET /policies", { limit: 500 }), "config.apply")?.policies ?? [];
  return (
    <>
      <Field label="Description" hint="Every member can read it." error={faultAt("description")}>
        <Textarea rows={2} {...bind("description")} />
      </Field>
      <BindingFields bindings={draft.bindings} onChange={(bindings) => change({ bindings })} faultAt={faultAt} />
      <CheckList
        label="Policies"
        hint={`It can call nothing until a Policy allows it.${known.length === 0 ? " Add one under Policies." : ""}`}
        error={faultAt("policies")}
        choices={known.map(({ name }) => name)}
        values={draft.policies}
        onChange={(policies) => change({ policies })}
      />
      <ToolFields manifest={manifest} faultAt={faultAt} />
    </>
  );
}
