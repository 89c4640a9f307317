import { v5 as uuidv5 } from "uuid";
import type { Caller } from "@/lib/bindings/caller";
import { actingAs, contextFor } from "@/lib/bindings/connection";
import type { Binding, Run } from "@/lib/bindings/run";
import type { BoundResource } from "@/lib/calls/resolve";
import { canonicalText, unique } from "@/lib/contract/values";
import type { StepRow } from "@/lib/platform/database/rows";
import { Problem } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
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

export function hasSameContext({ connection }: Binding, caller: Caller, { context }: StepContent): boolean {
  return canonicalText(contextFor(connection, caller)) === canonicalText(context);
}

/** A Connection's templates draw on attributes, which can change while a Step waits. */
export function requireSameContext(binding: Binding, caller: Caller, content: StepContent): void {
  const changed = (what: string): Problem =>
    new Problem("forbidden", `${what} has changed since the proposal. Propose it again.`);
  if (!hasSameContext(binding, caller, content)) throw changed("The trusted context of this caller");
  const now = actingAs(binding.connection, caller);
  const [header] = Object.entries(content.acting_as ?? {}).find(([name, value]) => now[name] !== value) ?? [];
  if (header) throw changed(`The header ${header}, which tells the App whom this Step is for,`);
}

/** The values that a Step's diff gives to fields of its record. */
export function changedValuesOf({ changes }: Pick<StepContent, "changes">): JsonObject {
  const set = changes.filter(({ after, option, appended }) => after !== undefined && !option && !appended);
  return Object.fromEntries(set.map(({ field, after = null }) => [field, after]));
}

export function recordKeysOf(steps: readonly Pick<StepRow, "recordKey">[]): string[] {
  return unique(steps.flatMap(({ recordKey }) => recordKey ?? []));
}
