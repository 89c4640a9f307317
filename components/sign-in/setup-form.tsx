"use client";

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { issueAt } from "@/components/api/client";
import { serverApi } from "@/components/api/routes";
import { type NewTenant, TenantFields } from "@/components/forms/tenant-fields";
import { Field, Input } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { FormError } from "@/components/ui/notice";
import { StandalonePage } from "@/components/ui/standalone-page";
import { signIn } from "./sign-in";
import { SubmitButton } from "./submit-button";
import { useLinkToken } from "./use-link-token";

export function SetupForm(): ReactNode {
  const linkToken = useLinkToken();
  const [tenant, setTenant] = useState<NewTenant>({ name: "", slug: "" });
  const setUp = useMutation({
    mutationFn: async (values: FormData) => {
      const credentials = { email: String(values.get("email")), password: String(values.get("password")) };
      const setup_token = linkToken || String(values.get("token")).trim();
      await serverApi("POST /api/v1/setup").send({
        setup_token,
        ...credentials,
        tenant: tenant.slug,
        tenant_name: tenant.name,
        issue_token: false,
      });
      await signIn(credentials, `/t/${tenant.slug}/connect`);
    },
  });
  if (linkToken === null) return null;

  return (
    <StandalonePage
      title="Set up Countersign"
      description="Make the operator's account and the first tenant, which the operator owns."
    >
      <Form onSubmit={setUp.mutate}>
        {!linkToken && (
          <Field
            label="Set-up token"
            hint="Open the link that the server printed when it started, or enter COUNTERSIGN_SETUP_TOKEN."
          >
            <Input name="token" autoComplete="off" required />
          </Field>
        )}
        <Field label="Email" error={issueAt(setUp.error, "/email")}>
          <Input name="email" type="email" autoComplete="username" required />
        </Field>
        <Field label="Password" hint="At least 8 characters." error={issueAt(setUp.error, "/password")}>
          <Input name="password" type="password" autoComplete="new-password" minLength={8} required />
        </Field>
        <TenantFields value={tenant} onChange={setTenant} slugError={issueAt(setUp.error, "/tenant")} />
        <FormError error={setUp.error} />
        <SubmitButton busy={setUp.isPending || setUp.isSuccess}>Set up</SubmitButton>
      </Form>
    </StandalonePage>
  );
}
