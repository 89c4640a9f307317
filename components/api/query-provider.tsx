"use client";

import { QueryCache, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { hasCode, isRefusal, withQuery } from "./client";

function signInAgain(error: Error): void {
  if (!hasCode(error, "unauthenticated") || !location.pathname.startsWith("/t/")) return;
  location.replace(withQuery("/sign-in", { next: location.pathname + location.search }));
}

function createClient(): QueryClient {
  return new QueryClient({
    queryCache: new QueryCache({ onError: signInAgain }),
    defaultOptions: {
      queries: { networkMode: "always", retry: (failures, error) => failures < 2 && !isRefusal(error) },
      // A decision made offline must fail now, not be sent whenever the network returns.
      mutations: { networkMode: "always" },
    },
  });
}

export function QueryProvider({ children }: { children: ReactNode }): ReactNode {
  const [client] = useState(createClient);
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>;
}
