import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import type { RuleCheck } from "@/lib/plans/rules/check-rule";
import type { Replay } from "@/lib/plans/rules/replay-schemas";
import type { RuleDefinition } from "@/lib/plans/rules/rule";

/** Asks once typing pauses, and keeps the last answer meanwhile. A null body asks nothing. */
function useAnswerTo<Body extends object, Answer>(
  path: string,
  ask: (body: Body) => Promise<Answer>,
  body: Body | null,
  pauseMs: number,
): UseQueryResult<Answer> {
  const typed = JSON.stringify(body);
  const [asked, setAsked] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(() => setAsked(typed), pauseMs);
    return () => clearTimeout(timer);
  }, [typed, pauseMs]);
  return useQuery({
    queryKey: [path, asked],
    queryFn: () => ask(JSON.parse(asked)),
    enabled: asked !== "null",
    placeholderData: keepPreviousData,
    staleTime: 30_000,
  });
}

export function useCheck(rule: RuleDefinition): UseQueryResult<RuleCheck> {
  const check = useTenant().api("POST /rules/check");
  return useAnswerTo(check.path, (body) => check.send(body), { rule }, 250);
}

export function useReplay(rules: readonly RuleDefinition[] | null): UseQueryResult<Replay> {
  const replay = useTenant().api("POST /rules/replay");
  return useAnswerTo(replay.path, (body) => replay.send(body), rules && { rules: [...rules] }, 600);
}
