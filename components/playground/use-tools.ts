import { useQuery, useQueryClient } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import { useTenant } from "@/components/api/tenant";
import type { ProblemBody } from "@/lib/platform/errors";
import { type Json, type JsonObject, stringifyJson } from "@/lib/platform/json";

export type Caller = { agent: string; principal: string; customer: string };

export type Answer = { status: number; ms: number; body: JsonObject; problem: ProblemBody | null };

const TOKEN_SECONDS = 15 * 60;

/** Calls tools as any agent does, with an ordinary token that is short-lived and never leaves this page's memory. */
export function useCallTool({ agent, principal, customer }: Caller): (tool: string, args: Json) => Promise<Answer> {
  const client = useQueryClient();
  const path = `${useTenant().api}/agents/${encodeURIComponent(agent)}/tokens`;
  const queryKey = ["playground token", path, principal, customer];

  async function send(tool: string, args: Json): Promise<Answer> {
    const { token } = await client.fetchQuery({
      queryKey,
      queryFn: () =>
        api<{ token: string }>("POST", path, { principal, customer: customer || null, expires_in: TOKEN_SECONDS }),
      staleTime: Number.POSITIVE_INFINITY,
      gcTime: TOKEN_SECONDS * 1000,
    });
    const started = performance.now();
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const response = await fetch(`/api/v1/tools/${tool}`, { method: "POST", headers, body: stringifyJson(args) });
    const body = await response.json();
    return {
      status: response.status,
      ms: Math.round(performance.now() - started),
      body,
      problem: response.ok ? null : body,
    };
  }

  return async (tool, args) => {
    const answer = await send(tool, args);
    if (answer.status !== 401) return answer;
    // The token has expired, so nothing was done and the call can be repeated.
    client.removeQueries({ queryKey });
    return send(tool, args);
  };
}

/** A read that helps to fill the form in. Null for `args` waits. A refusal gives nothing: the call itself will show it. */
export function useLookup<Result>(caller: Caller, tool: string, args: JsonObject | null): Result | undefined {
  const call = useCallTool(caller);
  const { data } = useQuery({
    queryKey: ["playground", useTenant().slug, caller, tool, args],
    queryFn: () => call(tool, args),
    enabled: args !== null,
    refetchOnWindowFocus: false,
  });
  return data && !data.problem ? (data.body as Result) : undefined;
}
