"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { serverApi } from "@/components/api/routes";
import { buttonClass } from "@/components/ui/button";
import { StandalonePage } from "@/components/ui/standalone-page";
import { Connected } from "./connected";
import { forget, recall, type UnderWay } from "./under-way";

type Ending = { underWay: UnderWay | null; fault: string | null; endsAt?: string };

async function complete(slug: string): Promise<Ending> {
  const underWay = recall(slug);
  if (!underWay)
    return { underWay, fault: "No authorization is under way in this tab. If you are not done, open your link again." };
  const { code, state, iss, error } = Object.fromEntries(new URLSearchParams(location.search));
  const { app } = underWay.link;
  if (error === "access_denied") return { underWay, fault: `Access was not granted in ${app}, so nothing was stored.` };
  if (!code)
    return {
      underWay,
      fault: `${app} refused the request. If that lasts, the link's sender must check its OAuth client.`,
    };
  try {
    const { ends_at } = await serverApi("POST /api/v1/connect-links/complete").send({
      link_token: underWay.token,
      code,
      state: state ?? "",
      iss,
    });
    forget(slug);
    return { underWay, fault: null, endsAt: ends_at };
  } catch (refusal) {
    return { underWay, fault: (refusal as Error).message };
  }
}

/** Where an App sends a person back after they have answered its request for consent. */
export function CallbackPage({ slug }: { slug: string }): ReactNode {
  // A query runs once however often the page renders, and a code works only once.
  const { data } = useQuery({
    queryKey: ["authorization"],
    queryFn: () => complete(slug),
    staleTime: Number.POSITIVE_INFINITY,
  });
  if (!data) return <StandalonePage title="Connecting…" />;
  const { underWay, fault } = data;
  if (underWay && !fault) return <Connected link={underWay.link} endsAt={data.endsAt} />;
  return (
    <StandalonePage
      title={underWay ? `${underWay.link.app} is not connected` : "Nothing to complete"}
      description={fault}
    >
      {underWay && (
        <a className={buttonClass({})} href={`/connect-link#${underWay.token}`}>
          Try again
        </a>
      )}
    </StandalonePage>
  );
}
