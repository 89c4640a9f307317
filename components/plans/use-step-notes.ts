import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { useTenant } from "@/components/api/tenant";
import type { ReferencedNames, Review, StepWarning } from "@/lib/plans/views/schemas";

/** What is looked up in the App after the Plan is shown, by Step index. */
export type StepNotes = {
  warnings: ReadonlyMap<number, StepWarning>;
  names: ReadonlyMap<number, ReferencedNames["names"]>;
  checking: boolean;
  checkError: Error | null;
};

export function useStepNotes(plan: Review): StepNotes {
  const { api } = useTenant();
  const warnings = api("GET /plans/{id}/warnings", { id: plan.id });
  const referenced = api("GET /plans/{id}/names", { id: plan.id });
  const awaiting = plan.approval === "awaiting";
  // Each of these reads the App, so they are not polled.
  const check = useQuery({
    queryKey: [warnings.path, plan.hash],
    queryFn: () => warnings.send(),
    enabled: awaiting,
    gcTime: 0,
    staleTime: 30_000,
  });
  const lookup = useQuery({
    queryKey: [referenced.path, plan.hash],
    queryFn: () => referenced.send(),
    staleTime: 300_000,
  });
  const found = awaiting ? check.data : undefined;
  return {
    warnings: useMemo(() => new Map(found?.warnings.map((warning) => [warning.index, warning])), [found]),
    names: useMemo(() => new Map(lookup.data?.steps.map(({ index, names }) => [index, names])), [lookup.data]),
    checking: check.isLoading,
    checkError: awaiting ? check.error : null,
  };
}
