"use client";

import { QueryCache, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { hasCode, isRefusal, withQuery } from "./client";

/** The key of a mutation that ends this browser's session and starts another, then loads a page. */
export const RENEWS_SESSION = ["session"];

function signInAgain(error: Error, client: QueryClient): void {
  if (!hasCode(error, "unauthenticated") || !location.pathname.startsWith("/t/")) return;
  const renewals = client.getMutationCache().findAll({ mutationKey: RENEWS_SESSION });
  if (renewals.some(({ state }) => state.status !== "error")) return;
  location.replace(withQuery("/sign-in", { next: location.pathname + location.search }));
}

function createClient(): QueryClient {
  const client: QueryClient = new QueryClient({
    queryCache: new QueryCache({ onError: (error) => signInAgain(error, client) }),
    defaultOptions: {
      queries: { networkMode: "always", retry: (failures, error) => failures < 2 && !isRefusal(error) },
      // A decision made offline must fail now, not be sent whenever the network returns.
      mutations: { networkMode: "always" },
    },
  });
  return client;
}

export function QueryProvider({ children }: { children: ReactNode }): ReactNode {
  const [client] = useState(createClient);
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>;
}
