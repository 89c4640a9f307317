import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { api } from "@/components/api/client";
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
  const path = `${useTenant().api}/plans/${plan.id}`;
  const awaiting = plan.approval === "awaiting";
  // Each of these reads the App, so they are not polled.
  const check = useQuery({
    queryKey: [`${path}/warnings`, plan.hash],
    queryFn: () => api<{ warnings: StepWarning[] }>("GET", `${path}/warnings`),
    enabled: awaiting,
    gcTime: 0,
    staleTime: 30_000,
  });
  const lookup = useQuery({
    queryKey: [`${path}/names`, plan.hash],
    queryFn: () => api<{ steps: ReferencedNames[] }>("GET", `${path}/names`),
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
