import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Field, Select } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { FormError, Notice } from "@/components/ui/notice";
import type { Consent } from "@/lib/gateway/oauth/consent";

export type Choice = { slug: string; agent: string; customer?: string };

type Props = { consent: Consent; busy: boolean; error: Error | null; onAllow: (choice: Choice) => void };

function Rights({ tenant }: { tenant: Consent["tenants"][number] }): ReactNode {
  if (!tenant.may_read)
    return (
      <Notice tone="warning">Your roles do not let an agent read for you. Ask an owner for agent.data.read.</Notice>
    );
  return (
    <p className="text-muted">
      It can read what both you and this agent may read
      {tenant.may_write && ", and propose changes, which are sent only once approved"}. You can revoke it on the Tokens
      page.
    </p>
  );
}

export function ConsentForm({ consent, busy, error, onAllow }: Props): ReactNode {
  const { tenants } = consent;
  const [slug, setSlug] = useState("");
  const [name, setName] = useState("");
  const tenant = tenants.find((each) => each.slug === slug) ?? tenants.find((each) => each.agents[0]) ?? tenants[0];
  const agent = tenant?.agents.find((each) => each.name === name) ?? tenant?.agents[0];

  function submit(values: FormData): void {
    if (tenant && agent)
      onAllow({ slug: tenant.slug, agent: agent.name, customer: values.get("customer")?.toString() });
  }
  return (
    <Form onSubmit={submit}>
      {tenant && (
        <Field label="Tenant">
          <Select value={tenant.slug} onChange={(event) => setSlug(event.target.value)}>
            {tenants.map((each) => (
              <option key={each.slug} value={each.slug}>
                {each.name}
              </option>
            ))}
          </Select>
        </Field>
      )}
      {tenant && agent ? (
        <>
          <Field label="Agent" hint={`It reaches ${agent.bindings.join(", ") || "no App yet"}.`}>
            <Select value={agent.name} onChange={(event) => setName(event.target.value)}>
              {tenant.agents.map((each) => (
                <option key={each.name}>{each.name}</option>
              ))}
            </Select>
          </Field>
          {agent.needs_customer && (
            <Field label="Customer">
              <Select key={tenant.slug} name="customer" required defaultValue="">
                <option value="">Choose one</option>
                {tenant.customers.map((each) => (
                  <option key={each.key} value={each.key}>
                    {each.name}
                  </option>
                ))}
              </Select>
            </Field>
          )}
          <Rights tenant={tenant} />
        </>
      ) : (
        <Notice tone="warning">
          {tenant ? "This tenant has no agent. Connect an App in the console first." : "This sign-in opens no tenant."}
        </Notice>
      )}
      <FormError error={error} />
      <div className="grid grid-cols-2 gap-2">
        <Button className="h-9" onClick={() => location.assign(consent.deny_url)}>
          Deny
        </Button>
        <Button type="submit" variant="primary" className="h-9" disabled={!agent} busy={busy}>
          Allow
        </Button>
      </div>
    </Form>
  );
}
