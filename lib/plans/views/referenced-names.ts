import { holdsAll } from "@/lib/access/permissions";
import { loadRun, type Run } from "@/lib/bindings/run";
import { readPermissionsOf } from "@/lib/calls/authorize";
import { resolveOperation } from "@/lib/calls/resolve";
import { targetOf } from "@/lib/calls/target";
import type { Resource } from "@/lib/contract/catalog";
import { recordLabel } from "@/lib/contract/records/label";
import { loadSteps, type Plan } from "@/lib/plans/plan";
import type { ReviewerContext } from "@/lib/plans/review/as-caller";
import { knownParentOf, type ReviewReader, reviewReader } from "@/lib/plans/review/review-reader";
import { resourceOfStep } from "@/lib/plans/step";
import type { StepRow } from "@/lib/platform/database/rows";
import { Problem } from "@/lib/platform/errors";
import type { Json } from "@/lib/platform/json";
import type { ReferencedNames } from "./schemas";
import { stepViewOf } from "./view";

function idsIn(values: readonly (Json | undefined)[]): string[] {
  const ids = values.flat().filter((value) => ["string", "number", "bigint"].includes(typeof value));
  return [...new Set(ids.map(String))];
}

/** Null for a record that cannot be read, whose id is then shown. */
async function nameOf(read: ReviewReader, step: StepRow, resource: Resource, id: string): Promise<string | null> {
  // A referenced record is looked for under the Step's own parents, as an issue's label is in its repository.
  const parent = Object.fromEntries(knownParentOf(step).filter(([name]) => resource.parentParams.includes(name)));
  const found = await read((call) => {
    const bound = resolveOperation(call, `${step.binding}.${resource.key}`, "detail");
    return { ...bound, target: targetOf(call.caller, bound, { id, parent }) };
  });
  return found && !(found instanceof Problem) ? recordLabel(resource, found.raw) : null;
}

async function namesOfStep(
  { member }: ReviewerContext,
  read: ReviewReader,
  run: Run,
  step: StepRow,
): Promise<ReferencedNames> {
  const { binding, resource } = resourceOfStep(run, step);
  const { changes, drift = [] } = stepViewOf(member, run, step);
  const names: [field: string, names: Record<string, string>][] = [];
  for (const field of resource.fields.values()) {
    const referenced = binding.app.resources.get(field.references ?? "");
    if (!referenced || !holdsAll(member, readPermissionsOf(referenced))) continue;
    const lines = [...changes, ...drift].filter((line) => line.field === field.name);
    const ids = idsIn(lines.flatMap(({ before, after }) => [before, after]));
    const found = await Promise.all(ids.map(async (id) => [id, await nameOf(read, step, referenced, id)] as const));
    const named = found.filter((entry): entry is [string, string] => entry[1] !== null);
    if (named.length > 0) names.push([field.name, Object.fromEntries(named)]);
  }
  return { index: step.index, names: Object.fromEntries(names) };
}

/** The names of the records that a Plan's changes refer to, where both its caller and the member may read them. */
export async function referencedNamesOf(context: ReviewerContext, plan: Plan): Promise<ReferencedNames[]> {
  const run = await loadRun(context, plan.runId);
  const read = reviewReader(context, plan);
  const steps = await loadSteps(context.db, plan.id);
  const found = await Promise.all(steps.map((step) => namesOfStep(context, read, run, step)));
  return found.filter(({ names }) => Object.keys(names).length > 0);
}
