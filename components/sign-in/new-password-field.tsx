import type { ReactNode } from "react";
import { issueAt } from "@/components/api/client";
import { Field, Input } from "@/components/ui/field";

export function NewPasswordField({ error }: { error: Error | null }): ReactNode {
  return (
    <Field label="New password" hint="At least 8 characters." error={issueAt(error, "/password")}>
      <Input name="password" type="password" autoComplete="new-password" minLength={8} required />
    </Field>
  );
}
