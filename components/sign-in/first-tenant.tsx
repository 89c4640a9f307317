"use client";

import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { NewTenantButton } from "@/components/shell/new-tenant";
import { Button } from "@/components/ui/button";
import { StandalonePage } from "@/components/ui/standalone-page";
import { ProviderButtons } from "./provider-buttons";
import { signOut } from "./sign-out";

/** Goes on to the queue of the member's first tenant. */
export function FirstTenant(): ReactNode {
  const { data: me, error } = useMe();
  const first = me?.tenants[0] ?? me?.needs_single_sign_on[0];
  if (first) redirect(`/t/${first.slug}/plans`);
  if (!me && !error) return null;
  return (
    <StandalonePage
      title={me ? "This sign-in opens no tenant" : "The console could not be loaded"}
      description={me ? `Open your invitation, or ask an owner to invite ${me.email}.` : error?.message}
    >
      {me && <ProviderButtons tenant={undefined} next="/" />}
      <Button onClick={signOut}>Sign out</Button>
      {me?.operator && <NewTenantButton />}
    </StandalonePage>
  );
}
