import type { ReactNode } from "react";
import type { FaultAt } from "@/components/forms/faults";
import { drafting } from "@/components/forms/use-draft";
import { Field, Input, Select } from "@/components/ui/field";
import { asDiscoverable, CREDENTIAL_KINDS, type CredentialDraft, type CredentialKind, linkParts } from "./credential";

type Props = {
  value: CredentialDraft;
  onChange: (value: CredentialDraft) => void;
  faultAt: FaultAt;
  forLink?: boolean;
  /** Whether OAuth can be discovered. */
  discovers?: boolean;
  /** Whether a part that is left empty stays as it is stored. */
  keeps?: boolean;
};

/** How the gateway signs in to an App. `secretOf` turns the value into a Connection's `secret`. */
export function CredentialFields({ value, onChange, faultAt, forLink, discovers, keeps }: Props): ReactNode {
  const parts = drafting(value.parts, (changed) => onChange({ ...value, parts: changed }));
  const kinds = Object.entries(CREDENTIAL_KINDS).filter(([kind]) => !forLink || kind !== "none");
  const all = forLink ? linkParts(value.kind) : CREDENTIAL_KINDS[value.kind].parts;
  const asked = discovers ? all.map(asDiscoverable) : all;
  return (
    <>
      <Field label="Authentication">
        <Select
          value={value.kind}
          onChange={(event) => onChange({ ...value, kind: event.target.value as CredentialKind })}
        >
          {kinds.map(([kind, { label }]) => (
            <option key={kind} value={kind}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      {asked.map(({ key, label, hint, placeholder, secret, optional, choices }) => (
        <Field key={key} label={label} hint={hint} error={faultAt(key)}>
          {choices ? (
            <Select {...parts.bind(key)}>
              {keeps && <option value="">Unchanged</option>}
              {Object.entries(choices).map(([choice, words]) => (
                <option key={choice} value={choice}>
                  {words}
                </option>
              ))}
            </Select>
          ) : (
            <Input
              type={secret ? "password" : "text"}
              // Otherwise a browser fills in the member's own password for the console.
              autoComplete={secret ? "new-password" : "off"}
              spellCheck={false}
              required={!optional && !keeps}
              placeholder={keeps ? "Unchanged" : placeholder}
              {...parts.bind(key)}
            />
          )}
        </Field>
      ))}
    </>
  );
}
