"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, isRefusal } from "@/components/api/client";
import { useLinkToken } from "@/components/sign-in/use-link-token";
import { Button } from "@/components/ui/button";
import { StandalonePage } from "@/components/ui/standalone-page";
import type { LinkPreview } from "@/lib/connect-links/open-link";
import { LinkForm } from "./link-form";

/** Where a connect link leads. Its reader may have no account, and may never have heard of the gateway. */
export function LinkPage(): ReactNode {
  const token = useLinkToken();
  const { data, error, refetch } = useQuery({
    queryKey: ["connect link", token],
    queryFn: () => api<LinkPreview>("POST", "/api/v1/connect-links/preview", { link_token: token }),
    enabled: Boolean(token),
    staleTime: Number.POSITIVE_INFINITY,
  });

  if (token && data) return <LinkForm key={token} token={token} link={data} />;
  if (token !== "" && !error) return <StandalonePage title="Opening the link…" />;
  const mayPass = error !== null && !isRefusal(error);
  return (
    <StandalonePage
      title={mayPass ? "This link did not open" : "This link cannot be used"}
      description={error?.message ?? "The link is incomplete. Copy all of it, or ask its sender for a new one."}
    >
      {mayPass && <Button onClick={() => refetch()}>Try again</Button>}
    </StandalonePage>
  );
}
