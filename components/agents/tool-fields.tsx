import type { ReactNode } from "react";
import type { FaultAt } from "@/components/forms/faults";
import { RowList } from "@/components/forms/row-list";
import { TagsInput } from "@/components/forms/tags-input";
import type { Drafting } from "@/components/forms/use-draft";
import { patternSuggestions } from "@/components/forms/use-suggestions";
import { Checkbox, Field, Input, Select } from "@/components/ui/field";
import { EFFECTS } from "@/lib/contract/schema/effects";
import type { BindingDraft, ManifestDraft, NeedDraft, ToolDraft } from "./manifest-draft";
import { useOperations } from "./use-operations";

type NeedProps = { need: Drafting<NeedDraft>; bindings: BindingDraft[]; faultAt: FaultAt };

function NeedFields({ need: { draft, change, bind }, bindings, faultAt }: NeedProps): ReactNode {
  const operations = useOperations(bindings.find(({ name }) => name === draft.binding));
  return (
    <>
      <Field label="Binding" className="w-32 shrink-0" error={faultAt("binding")}>
        <Select required {...bind("binding")}>
          {[...new Set([draft.binding, ...bindings.map(({ name }) => name)])].sort().map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
      </Field>
      <Field label="Operations" className="flex-1" error={faultAt("ops")}>
        <TagsInput
          values={draft.ops}
          suggestions={patternSuggestions(operations)}
          onChange={(ops) => change({ ops })}
        />
      </Field>
    </>
  );
}

export function ToolFields({ manifest, faultAt }: { manifest: Drafting<ManifestDraft>; faultAt: FaultAt }): ReactNode {
  const { bindings, tools, tools_only } = manifest.draft;
  const need: NeedDraft = { binding: bindings[0]?.name ?? "", ops: [] };
  const blank: ToolDraft = { name: "", version: "1", description: "", max_effect: "read-only", needs: [need] };
  return (
    <>
      <RowList
        boxed
        label="Tools"
        noun="Tool"
        hint="Only for agents built with the SDK. A call made through one of the agent's Tools must stay within that Tool's limits."
        rows={tools}
        blank={blank}
        onChange={(changed) => manifest.change({ tools: changed })}
      >
        {({ draft, change, bind }, at) => (
          <>
            <Field label="Tool name" error={faultAt(`tools/${at}/name`)}>
              <Input required {...bind("name")} />
            </Field>
            <Field label="Version" error={faultAt(`tools/${at}/version`)}>
              <Input {...bind("version")} />
            </Field>
            <Field label="What it does" error={faultAt(`tools/${at}/description`)}>
              <Input {...bind("description")} />
            </Field>
            <Field label="Effect at most">
              <Select {...bind("max_effect")}>
                {EFFECTS.map((effect) => (
                  <option key={effect}>{effect}</option>
                ))}
              </Select>
            </Field>
            <div className="col-span-full">
              <RowList
                label="Needs"
                noun="need"
                rows={draft.needs}
                blank={need}
                onChange={(needs) => change({ needs })}
              >
                {(row, needAt) => (
                  <NeedFields
                    need={row}
                    bindings={bindings}
                    faultAt={(key) => faultAt(`tools/${at}/needs/${needAt}/${key}`)}
                  />
                )}
              </RowList>
            </div>
          </>
        )}
      </RowList>
      {(tools.length > 0 || tools_only) && (
        <Checkbox
          label="Refuse calls that name none of these Tools"
          checked={tools_only}
          onChange={({ target }) => manifest.change({ tools_only: target.checked })}
        />
      )}
    </>
  );
}
