"use client";

import { useMutation } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { Field, Input } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { FormError } from "@/components/ui/notice";
import { signIn } from "./sign-in";
import { SubmitButton } from "./submit-button";

export function SignInForm({ next }: { next: string }): ReactNode {
  const attempt = useMutation({
    mutationFn: (values: FormData) =>
      signIn({ email: String(values.get("email")), password: String(values.get("password")) }, next),
  });
  return (
    <Form onSubmit={attempt.mutate}>
      <Field label="Email">
        <Input name="email" type="email" autoComplete="username" required autoFocus />
      </Field>
      <Field label="Password">
        <Input name="password" type="password" autoComplete="current-password" required />
      </Field>
      <FormError error={attempt.error} />
      <SubmitButton busy={attempt.isPending || attempt.isSuccess}>Sign in</SubmitButton>
      <Link href="/reset-password" className="self-center text-muted hover:text-ink">
        Forgot your password?
      </Link>
    </Form>
  );
}
