import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { api } from "@/components/api/client";
import { useTenant } from "@/components/api/tenant";
import type { RuleCheck } from "@/lib/plans/rules/check-rule";
import type { Replay } from "@/lib/plans/rules/replay-schemas";
import type { RuleDefinition } from "@/lib/plans/rules/rule";

/** Asks once typing pauses, and keeps the last answer meanwhile. A null body asks nothing. */
function useAnswerTo<Answer>(route: string, body: object | null, pauseMs: number): UseQueryResult<Answer> {
  const path = `${useTenant().api}/rules/${route}`;
  const typed = JSON.stringify(body);
  const [asked, setAsked] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(() => setAsked(typed), pauseMs);
    return () => clearTimeout(timer);
  }, [typed, pauseMs]);
  return useQuery({
    queryKey: [path, asked],
    queryFn: () => api<Answer>("POST", path, JSON.parse(asked)),
    enabled: asked !== "null",
    placeholderData: keepPreviousData,
    staleTime: 30_000,
  });
}

export function useCheck(rule: RuleDefinition): UseQueryResult<RuleCheck> {
  return useAnswerTo("check", { rule }, 250);
}

export function useReplay(rules: readonly RuleDefinition[] | null): UseQueryResult<Replay> {
  return useAnswerTo("replay", rules && { rules }, 600);
}
