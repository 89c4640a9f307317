"use client";

import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ApiError, withQuery } from "@/components/api/client";
import { useMe } from "@/components/api/me";
import { serverApi, type TenantBody, tenantApi } from "@/components/api/routes";
import { useApi } from "@/components/api/use-api";
import { ProviderButtons } from "@/components/sign-in/provider-buttons";
import { Fact, Facts } from "@/components/ui/facts";
import { StandalonePage } from "@/components/ui/standalone-page";
import { VisibleText, visible } from "@/components/ui/visible-text";
import { type Choice, ConsentForm } from "./consent-form";

function reasonOf(error: Error): string {
  const [issue] = error instanceof ApiError ? error.issues : [];
  return issue ? `The client sent a faulty ${issue.path.slice(1)}. ${issue.message}` : error.message;
}

/** Where an MCP client sends its user. `query` is what it sent them with. */
export function ConsentPage({ query }: { query: Record<string, string> }): ReactNode {
  // Passed on as it came: the server checks it, and names what is wrong.
  const request = query as TenantBody<"POST /consent">["request"];
  const { data: consent, error } = useApi(serverApi("GET /api/v1/consent", request));
  const closed = useMe().data?.needs_single_sign_on[0];
  const allow = useMutation({
    mutationFn: ({ slug, ...choice }: Choice) => tenantApi(slug)("POST /consent").send({ request, ...choice }),
    onSuccess: ({ url }) => location.assign(url),
  });
  if (!consent && !error) return <StandalonePage title="Checking the request…" />;
  if (!consent) return <StandalonePage title="This client cannot connect" description={error && reasonOf(error)} />;

  const { client, destination } = consent;
  // A program's own scheme opens that program, and leaves this page where it is.
  if (allow.isSuccess)
    return (
      <StandalonePage title="Allowed" description={`Go back to ${visible(client.name)}. You can close this page.`} />
    );
  return (
    <StandalonePage title="Connect a client" description="Allow this only if you just asked this client to connect.">
      <Facts className="rounded-md bg-subtle p-3">
        <Fact name="Client">
          <span className="wrap-anywhere font-medium">
            <VisibleText text={client.name} />
          </span>
          <span className="block text-muted text-xs">
            {client.host ? `Published by ${client.host}` : "It chose this name itself"}
          </span>
        </Fact>
        <Fact name="Access goes to">
          <span className="wrap-anywhere font-medium">{destination.name}</span>
          <span className="block text-muted text-xs">
            {destination.kind === "site" ? "A website" : "A program on this computer"}
          </span>
        </Fact>
        <Fact name="Acting for">{consent.email}</Fact>
      </Facts>
      <ConsentForm consent={consent} busy={allow.isPending} error={allow.error} onAllow={allow.mutate} />
      {(closed || consent.tenants.length === 0) && (
        <ProviderButtons tenant={closed?.slug} next={withQuery("/authorize", query)} />
      )}
    </StandalonePage>
  );
}
