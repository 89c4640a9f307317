import type { ReactNode } from "react";
import type { FaultAt } from "@/components/forms/faults";
import { ConnectionInput } from "@/components/forms/name-inputs";
import { RowList, refuseRepeat } from "@/components/forms/row-list";
import { useAppOutlines } from "@/components/forms/use-suggestions";
import { Field, Input, Select } from "@/components/ui/field";
import { visible } from "@/components/ui/visible-text";
import { type BindingDraft, BLANK_BINDING } from "./manifest-draft";
import { SCOPE_WORDS } from "./manifest-words";

type Props = { bindings: BindingDraft[]; onChange: (bindings: BindingDraft[]) => void; faultAt: FaultAt };

export function BindingFields({ bindings, onChange, faultAt }: Props): ReactNode {
  const apps = useAppOutlines() ?? [];
  return (
    <RowList
      boxed
      label="Bindings"
      noun="binding"
      hint="What the agent can reach. It sees each Resource as binding.resource, such as notes.note."
      rows={bindings}
      blank={BLANK_BINDING}
      onChange={onChange}
    >
      {({ draft, bind }, at) => {
        const fault = (key: string): string | undefined => faultAt(`bindings/${draft.name.trim()}${key}`);
        const targetFault = fault("/crn") ?? fault("/app") ?? fault("/key");
        return (
          <>
            <Field label="Binding name" error={targetFault ? undefined : fault("")}>
              <Input required placeholder="notes" ref={refuseRepeat(bindings, at)} {...bind("name")} />
            </Field>
            <Field label="Uses">
              <Select {...bind("scope")}>
                <option value="">One Connection</option>
                {Object.entries(SCOPE_WORDS).map(([scope, words]) => (
                  <option key={scope} value={scope}>
                    The Connection assigned to {words}
                  </option>
                ))}
              </Select>
            </Field>
            {draft.scope ? (
              <>
                <Field label="App" error={fault("/app")}>
                  <Select required {...bind("app")}>
                    <option value="">Choose…</option>
                    {apps.map(({ key, name }) => (
                      <option key={key} value={key}>
                        {visible(name)}
                      </option>
                    ))}
                  </Select>
                </Field>
                <Field label="Key" hint="Becomes a column under Bindings." error={fault("/key")}>
                  <Input required placeholder="customer-notes" {...bind("key")} />
                </Field>
              </>
            ) : (
              <Field label="Connection" className="col-span-full" error={targetFault}>
                <ConnectionInput required {...bind("connection")} />
              </Field>
            )}
          </>
        );
      }}
    </RowList>
  );
}
