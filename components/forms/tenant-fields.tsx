import type { ReactNode } from "react";
import { Field, Input } from "@/components/ui/field";

export type NewTenant = { name: string; slug: string };

function slugOf(name: string): string {
  const words = name
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z\d]+/g);
  return words?.join("-") ?? "";
}

type Props = { value: NewTenant; onChange: (value: NewTenant) => void; slugError?: string };

/** The slug follows the name until it is typed over. */
export function TenantFields({ value, onChange, slugError }: Props): ReactNode {
  function rename(name: string): void {
    onChange({ name, slug: value.slug === slugOf(value.name) ? slugOf(name) : value.slug });
  }
  return (
    <>
      <Field label="Tenant name">
        <Input
          required
          autoComplete="organization"
          value={value.name}
          onChange={(event) => rename(event.target.value)}
        />
      </Field>
      <Field label="Slug" hint="Used in addresses. It never changes." error={slugError}>
        <Input
          required
          autoCapitalize="none"
          value={value.slug}
          onChange={(event) => onChange({ ...value, slug: event.target.value })}
        />
      </Field>
    </>
  );
}
