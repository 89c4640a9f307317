import { useQuery, useQueryClient } from "@tanstack/react-query";
import type { z } from "zod";
import { serverApi } from "@/components/api/routes";
import { useTenant } from "@/components/api/tenant";
import type { catalogPageSchema } from "@/lib/calls/browse-catalog";
import type { BoundDescription } from "@/lib/calls/describe-resource";
import type { ProblemBody } from "@/lib/platform/errors";
import type { Json, JsonObject } from "@/lib/platform/json";

export type Caller = { agent: string; principal: string; customer: string };

export type Answer = { status: number; ms: number; body: JsonObject; problem: ProblemBody | null };

const TOKEN_SECONDS = 15 * 60;

/** Calls tools as any agent does, with an ordinary token that is short-lived and never leaves this page's memory. */
export function useCallTool({ agent, principal, customer }: Caller): (tool: string, args: Json) => Promise<Answer> {
  const client = useQueryClient();
  const issue = useTenant().api("POST /agents/{agent}/tokens", { agent });
  const queryKey = ["playground token", issue.path, principal, customer];

  async function send(tool: string, args: Json): Promise<Answer> {
    const { token } = await client.fetchQuery({
      queryKey,
      queryFn: () => issue.send({ principal, customer: customer || null, expires_in: TOKEN_SECONDS }),
      staleTime: Number.POSITIVE_INFINITY,
      gcTime: TOKEN_SECONDS * 1000,
    });
    const started = performance.now();
    const reply = await serverApi("POST /api/v1/tools/{name}", { name: tool }).sendWithToken(token, args);
    const { status, problem } = reply;
    const body = (reply.problem ? reply.problem : reply.answer) as JsonObject;
    return { status, ms: Math.round(performance.now() - started), body, problem };
  }

  return async (tool, args) => {
    const answer = await send(tool, args);
    if (answer.status !== 401) return answer;
    // The token has expired, so nothing was done and the call can be repeated.
    client.removeQueries({ queryKey });
    return send(tool, args);
  };
}

/** One route serves every tool, so these types come from the tools' own schemas. */
type Lookups = { data_catalog: z.output<typeof catalogPageSchema>; data_describe: BoundDescription };

/** A read that helps to fill the form in. Null for `args` waits. A refusal gives nothing: the call itself will show it. */
export function useLookup<Tool extends keyof Lookups>(
  caller: Caller,
  tool: Tool,
  args: JsonObject | null,
): Lookups[Tool] | undefined {
  const call = useCallTool(caller);
  const { data } = useQuery({
    queryKey: ["playground", useTenant().slug, caller, tool, args],
    queryFn: () => call(tool, args),
    enabled: args !== null,
    refetchOnWindowFocus: false,
  });
  return data && !data.problem ? (data.body as Lookups[Tool]) : undefined;
}
