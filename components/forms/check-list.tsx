import type { ReactNode } from "react";
import { Checkbox } from "@/components/ui/field";

type Props = {
  label: string;
  hint?: ReactNode;
  error?: string;
  choices: readonly string[];
  values: readonly string[];
  onChange: (values: string[]) => void;
};

/** Any number of a few names. A chosen name that no longer exists stays listed, so that it can be unticked. */
export function CheckList({ label, hint, error, choices, values, onChange }: Props): ReactNode {
  return (
    <fieldset aria-invalid={error ? true : undefined} className="flex min-w-0 flex-wrap gap-x-5 gap-y-1">
      <legend className="mb-1 font-medium">{label}</legend>
      {[...new Set([...choices, ...values])].map((name) => (
        <Checkbox
          key={name}
          label={name}
          checked={values.includes(name)}
          onChange={({ target }) =>
            onChange(target.checked ? [...values, name] : values.filter((each) => each !== name))
          }
        />
      ))}
      {(error ?? hint) && <p className={`w-full text-xs ${error ? "text-danger" : "text-muted"}`}>{error ?? hint}</p>}
    </fieldset>
  );
}
