"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { issueAt } from "@/components/api/client";
import { serverApi } from "@/components/api/routes";
import { ButtonLink } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { FormError } from "@/components/ui/notice";
import { StandalonePage } from "@/components/ui/standalone-page";
import type { AnswerOf } from "@/lib/admin/route-types";
import { signIn } from "./sign-in";
import { SubmitButton } from "./submit-button";
import { useLinkToken } from "./use-link-token";

type Invitation = AnswerOf<"POST /api/v1/invitations/preview">;

export function InvitationForm(): ReactNode {
  const token = useLinkToken();
  const preview = useQuery({
    queryKey: ["invitation", token],
    queryFn: () => serverApi("POST /api/v1/invitations/preview").send({ invitation_token: token ?? "" }),
    enabled: Boolean(token),
    staleTime: Number.POSITIVE_INFINITY,
  });

  if (token && preview.data) return <Accept token={token} invitation={preview.data} />;
  if (token !== "" && !preview.error) return <StandalonePage title="Opening the invitation…" />;
  return (
    <StandalonePage
      title="This invitation cannot be used"
      description={preview.error?.message ?? "The link is incomplete. Copy all of it, or ask for a new one."}
    >
      <ButtonLink href="/sign-in">Go to sign-in</ButtonLink>
    </StandalonePage>
  );
}

function Accept({ token, invitation }: { token: string; invitation: Invitation }): ReactNode {
  const { email, tenant, has_account } = invitation;
  const accept = useMutation({
    mutationFn: async (values: FormData) => {
      const password = String(values.get("password"));
      await serverApi("POST /api/v1/invitations/accept").send({
        invitation_token: token,
        password,
        issue_token: false,
      });
      await signIn({ email, password }, `/t/${tenant.slug}/plans`);
    },
  });
  return (
    <StandalonePage
      title={`Join ${tenant.name}`}
      description={
        has_account ? "You already have an account. Enter its password." : "Choose a password for your account."
      }
    >
      <Form onSubmit={accept.mutate}>
        <Field label="Email">
          <Input type="email" autoComplete="username" value={email} readOnly className="bg-subtle" />
        </Field>
        <Field
          label="Password"
          hint={has_account ? undefined : "At least 8 characters."}
          error={issueAt(accept.error, "/password")}
        >
          <Input
            name="password"
            type="password"
            autoComplete={has_account ? "current-password" : "new-password"}
            minLength={has_account ? undefined : 8}
            required
            autoFocus
          />
        </Field>
        <FormError error={accept.error} />
        <SubmitButton busy={accept.isPending || accept.isSuccess}>Join</SubmitButton>
        {has_account && (
          // In a tab of its own, so that the invitation is still here afterwards.
          <a href="/reset-password" target="_blank" rel="noopener" className="self-center text-muted hover:text-ink">
            Forgot your password?
          </a>
        )}
      </Form>
    </StandalonePage>
  );
}
