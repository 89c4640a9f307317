import { v5 as uuidv5 } from "uuid";
import type { Run } from "@/lib/bindings/run";
import type { BoundResource } from "@/lib/calls/resolve";
import type { StepRow } from "@/lib/platform/database/rows";
import type { StepContent } from "./stored-step";

/** A Step's idempotency key and marker. It is derived, so every attempt on every instance uses the same. */
export function markerOf(planId: string, index: number): string {
  return uuidv5(String(index), planId);
}

/** The Resource that a Step was proposed for. It is always there, because the Run pins the Contract. */
export function resourceOfStep(
  run: Run,
  step: Pick<StepRow, "binding" | "operation">,
): BoundResource & { key: string } {
  const [resourceKey = "", key = ""] = step.operation.split(".");
  const binding = run.bindings.get(step.binding);
  const resource = binding?.app.resources.get(resourceKey);
  if (!binding || !resource) throw new Error(`Run ${run.id} has no ${step.operation}`);
  return { name: `${binding.name}.${resource.key}`, binding, resource, key };
}

/** A Step's parent parameters, without those that wait for an earlier Step's result. */
export function knownParentOf({ parent }: Pick<StepContent, "parent">): Record<string, string> {
  return Object.fromEntries(
    Object.entries(parent).flatMap(([name, value]) => (typeof value === "string" ? [[name, value]] : [])),
  );
}
