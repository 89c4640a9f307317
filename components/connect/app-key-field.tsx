import type { ReactNode } from "react";
import { Field, Input } from "@/components/ui/field";

type Props = { value: string; onChange: (key: string) => void; placeholder: string; error: string | undefined };

export function AppKeyField({ value, onChange, placeholder, error }: Props): ReactNode {
  return (
    <Field
      label="App key"
      hint="Optional. It starts the App's permissions, and cannot be changed."
      error={error}
      className="max-w-sm"
    >
      <Input
        spellCheck={false}
        placeholder={placeholder}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    </Field>
  );
}
