import type { ReactNode } from "react";
import { withQuery } from "@/components/api/client";
import type { Me } from "@/components/api/me";
import { serverApi } from "@/components/api/routes";
import { useApi } from "@/components/api/use-api";
import { NewTenantButton } from "@/components/shell/new-tenant";
import { Button, ButtonLink } from "@/components/ui/button";
import { StandalonePage } from "@/components/ui/standalone-page";
import { ProviderButtons } from "./provider-buttons";
import { signOut } from "./sign-out";

/** Only a tenant's own sign-in shows that the person is its member, so the words must hold for a stranger too. */
function wordsFor(me: Me, slug: string, hasProvider: boolean): { title: string; description: string } {
  const closed = me.needs_single_sign_on.find((tenant) => tenant.slug === slug);
  if (closed)
    return {
      title: `${closed.name} requires single sign-on`,
      description: `${me.email} is one of its members.`,
    };
  if (me.proof === "single_sign_on")
    return {
      title: "Your sign-in is for another tenant",
      description: "Single sign-on opens one tenant. If you are a member of this one too, sign in to it.",
    };
  if (hasProvider)
    return {
      title: "Your password does not open this tenant",
      description: `If ${me.email} is one of its members, use its single sign-on.`,
    };
  return {
    title: "Tenant not found",
    description: `There is no such tenant, or ${me.email} has accepted no invitation to it.`,
  };
}

/** In place of the pages of a tenant that this sign-in does not open. */
export function ClosedTenant({ me, slug }: { me: Me; slug: string }): ReactNode {
  const options = useApi(serverApi("GET /api/v1/sign-in-options", { tenant: slug }));
  if (options.isPending) return null;
  const hasProvider = Boolean(options.data?.providers.length);
  const next = location.pathname + location.search;
  return (
    <StandalonePage {...wordsFor(me, slug, hasProvider)}>
      {hasProvider && <ProviderButtons tenant={slug} next={next} />}
      {me.proof === "single_sign_on" && !options.data?.required && (
        <ButtonLink href={withQuery("/sign-in", { next })}>Sign in with a password</ButtonLink>
      )}
      {me.tenants.length > 0 ? (
        <ButtonLink href="/">Go to your queue</ButtonLink>
      ) : (
        <Button onClick={signOut}>Sign out</Button>
      )}
      {me.operator && me.tenants.length === 0 && <NewTenantButton />}
    </StandalonePage>
  );
}
