"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { serverApi } from "@/components/api/routes";
import { ButtonLink, buttonClass } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { FormError, Notice } from "@/components/ui/notice";
import { StandalonePage } from "@/components/ui/standalone-page";
import { NewPasswordField } from "./new-password-field";
import { signIn } from "./sign-in";
import { SubmitButton } from "./submit-button";
import { useLinkToken } from "./use-link-token";

export function ResetPage(): ReactNode {
  const token = useLinkToken();
  if (token === null) return null;
  return token ? <ChoosePassword token={token} /> : <AskForLink />;
}

function AskForLink(): ReactNode {
  const ask = useMutation({
    mutationFn: (values: FormData) =>
      serverApi("POST /api/v1/password-resets").send({ email: String(values.get("email")) }),
  });
  return (
    <StandalonePage title="Reset your password" description="Get a link by mail.">
      {ask.isSuccess ? (
        <Notice tone="success" role="status">
          If this address has a password here, a link is being mailed to it. It works for 2 hours. If none comes, ask an
          owner.
        </Notice>
      ) : (
        <Form onSubmit={ask.mutate}>
          <Field label="Email">
            <Input name="email" type="email" autoComplete="username" required autoFocus />
          </Field>
          <FormError error={ask.error} />
          <SubmitButton busy={ask.isPending}>Send the link</SubmitButton>
        </Form>
      )}
      <ButtonLink href="/sign-in" variant="ghost">
        Back to sign-in
      </ButtonLink>
    </StandalonePage>
  );
}

function ChoosePassword({ token: reset_token }: { token: string }): ReactNode {
  const preview = useQuery({
    queryKey: ["reset", reset_token],
    queryFn: () => serverApi("POST /api/v1/password-resets/preview").send({ reset_token }),
    staleTime: Number.POSITIVE_INFINITY,
  });
  const email = preview.data?.email ?? "";
  const reset = useMutation({
    async mutationFn(values: FormData) {
      const password = String(values.get("password"));
      await serverApi("POST /api/v1/password-resets/accept").send({ reset_token, password });
      await signIn({ email, password }, "/");
    },
  });
  if (preview.isPending) return <StandalonePage title="Opening the link…" />;
  if (preview.error) {
    return (
      <StandalonePage title="This link cannot be used" description={preview.error.message}>
        <a href="/reset-password" className={buttonClass({})}>
          Get a new link
        </a>
      </StandalonePage>
    );
  }
  return (
    <StandalonePage
      title="Choose a new password"
      description="This signs you out elsewhere, and ends your personal tokens in each tenant that you joined with a password."
    >
      <Form onSubmit={reset.mutate}>
        <Field label="Email">
          <Input type="email" autoComplete="username" value={email} readOnly className="bg-subtle" />
        </Field>
        <NewPasswordField error={reset.error} />
        <FormError error={reset.error} />
        <SubmitButton busy={reset.isPending || reset.isSuccess}>Set password</SubmitButton>
      </Form>
    </StandalonePage>
  );
}
