import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { useTenant } from "@/components/api/tenant";
import type { NamesByField, Review, StepWarning } from "@/lib/plans/views/schemas";
import { mergeNames, tellApart } from "@/lib/plans/words/names";

/** What the App adds to a Plan after it is shown, by Step index. The names include those that the Steps keep. */
export type StepNotes = {
  warnings: ReadonlyMap<number, StepWarning>;
  names: ReadonlyMap<number, NamesByField>;
  checking: boolean;
  checkError: Error | null;
};

export function useStepNotes(plan: Review): StepNotes {
  const { api } = useTenant();
  const warnings = api("GET /plans/{id}/warnings", { id: plan.id, odd: "false" });
  const referenced = api("GET /plans/{id}/names", { id: plan.id });
  const awaiting = plan.approval === "awaiting";
  const isChecked = awaiting || plan.origin !== "agent";
  // Each of these reads the App, so they are not polled.
  const check = useQuery({
    queryKey: [warnings.path, plan.hash, awaiting],
    queryFn: () => warnings.send(),
    enabled: isChecked,
    gcTime: 0,
    staleTime: 30_000,
  });
  const lookup = useQuery({
    queryKey: [referenced.path, plan.hash, plan.status],
    queryFn: () => referenced.send(),
    enabled: plan.steps.some((step) => step.names.incomplete),
    staleTime: 300_000,
  });
  const found = isChecked ? check.data : undefined;
  const warned = useMemo(() => new Map(found?.warnings.map((warning) => [warning.index, warning])), [found]);
  const names = useMemo(() => {
    const lookedUp = new Map(lookup.data?.steps.map((step) => [step.index, step.names]));
    const all = plan.steps.map(({ index, names }) =>
      mergeNames(names.fields, lookedUp.get(index), warned.get(index)?.names),
    );
    return new Map(tellApart(all).entries());
  }, [plan.steps, lookup.data, warned]);
  return {
    warnings: warned,
    names,
    checking: check.isLoading,
    checkError: isChecked ? check.error : null,
  };
}
