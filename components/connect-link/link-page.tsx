"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { isRefusal } from "@/components/api/client";
import { serverApi } from "@/components/api/routes";
import { useLinkToken } from "@/components/sign-in/use-link-token";
import { Button } from "@/components/ui/button";
import { StandalonePage } from "@/components/ui/standalone-page";
import { LinkForm } from "./link-form";

/** Where a connect link leads. Its reader may have no account, and may never have heard of the gateway. */
export function LinkPage(): ReactNode {
  const token = useLinkToken();
  const { data, error, refetch } = useQuery({
    queryKey: ["connect link", token],
    queryFn: () => serverApi("POST /api/v1/connect-links/preview").send({ link_token: token ?? "" }),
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
