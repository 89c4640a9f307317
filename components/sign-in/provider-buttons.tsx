"use client";

import { keepPreviousData } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { withQuery } from "@/components/api/client";
import { serverApi } from "@/components/api/routes";
import { useApi } from "@/components/api/use-api";
import { Button, buttonClass } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";
import { Form } from "@/components/ui/form";

/** Each tenant has its own single sign-on, so where the address names no tenant, the person does. */
export function ProviderButtons({ tenant, next }: { tenant: string | undefined; next: string }): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  const options = serverApi("GET /api/v1/sign-in-options", { tenant: typed || tenant });
  const { data, isFetching } = useApi(options, { placeholderData: keepPreviousData });
  if (!data || (data.providers.length === 0 && !data.elsewhere)) return null;
  return (
    <div className="flex flex-col gap-2 border-t pt-5">
      {data.required && <p className="text-muted">No password opens {typed || tenant || "this tenant"}.</p>}
      {data.providers.map((provider) => (
        <a key={provider.path} href={withQuery(provider.path, { next })} className={buttonClass({ className: "h-9" })}>
          <span className="truncate">Continue with {provider.label}</span>
        </a>
      ))}
      {data.elsewhere && typed === null && (
        <Button className="h-9" onClick={() => setTyped("")}>
          Use single sign-on
        </Button>
      )}
      {data.elsewhere && typed !== null && (
        <Form onSubmit={(values) => setTyped(String(values.get("tenant")).trim().toLowerCase())}>
          <Field
            label="Tenant"
            hint="Its slug, as in the console's address: /t/acme."
            error={typed && !isFetching ? "No tenant with this slug has single sign-on." : undefined}
          >
            <Input name="tenant" autoCapitalize="none" maxLength={63} required autoFocus />
          </Field>
          <Button type="submit" className="h-9" busy={isFetching}>
            Continue
          </Button>
        </Form>
      )}
    </div>
  );
}
