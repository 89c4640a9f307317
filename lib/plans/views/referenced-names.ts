import { loadRun } from "@/lib/bindings/run";
import { readersFor } from "@/lib/calls/app-reader";
import { type Budget, NameFinder, type RecordName, type Wanted } from "@/lib/calls/name-finder";
import { unique } from "@/lib/contract/values";
import { encodeNames, isSourceVisible, keptNamesOf, mayKnowNames } from "@/lib/plans/names/kept-names";
import { type FieldValue, referencesIn, valuesOf } from "@/lib/plans/names/references";
import { loadStepsWithoutResults, type Plan } from "@/lib/plans/plan";
import { asCallerOf, type ReviewerContext } from "@/lib/plans/review/as-caller";
import { knownParentOf, resourceOfStep } from "@/lib/plans/step";
import { stored } from "@/lib/plans/stored-step";
import { viewerOf } from "@/lib/plans/visibility";
import type { StepRow } from "@/lib/platform/database/rows";
import { Problem } from "@/lib/platform/errors";
import type { NamesByField, ReferencedNames } from "./schemas";
import { byField } from "./step-names";
import { stepViewOf } from "./view";

/** A reviewer is waiting, and a slow App must not hold the page. */
const BUDGET: Budget = { reads: 500, ms: 20_000 };

/** Values of a Step's fields that the member may see, and the names in its record if that has just been read. */
type Unnamed = { step: StepRow; values: FieldValue[]; embedded?: RecordName[] };

async function lookUp(context: ReviewerContext, plan: Plan, finder: NameFinder, wanted: Wanted[]): Promise<void> {
  if (wanted.every(({ scope, reference }) => finder.get(scope, reference))) return;
  const call = await asCallerOf(context, plan).catch((error: unknown) => {
    if (error instanceof Problem) return null;
    throw error;
  });
  if (call) await finder.lookUp(call, readersFor(call, call.caller), wanted, BUDGET);
}

/**
 * The names for some values of each Step, where the member may read them. Those that a Step lacks are read as the
 * Plan's caller, and kept from then on.
 */
export async function completeNames(
  context: ReviewerContext,
  plan: Plan,
  unnamed: readonly Unnamed[],
): Promise<NamesByField[]> {
  const run = await loadRun(context, plan.runId);
  const finder = new NameFinder();
  const entries = unnamed.map(({ step, values, embedded = [] }) => {
    const bound = resourceOfStep(run, step);
    const scope = { binding: bound.binding, parent: knownParentOf(stored.content(step)) };
    const kept = keptNamesOf(step).filter((name) => isSourceVisible(bound.binding.app, name));
    finder.add(scope, [...kept, ...embedded]);
    const references = referencesIn(bound, values).filter(({ resource }) => mayKnowNames(context.member, resource));
    return { step, kept, wanted: references.map((reference) => ({ scope, reference })) };
  });
  await lookUp(
    context,
    plan,
    finder,
    entries.flatMap(({ wanted }) => wanted),
  );

  const answers: NamesByField[] = [];
  for (const { step, kept, wanted } of entries) {
    const found = wanted.flatMap(({ scope, reference }) => {
      const name = finder.get(scope, reference);
      return name ? [{ field: reference.holder, name }] : [];
    });
    answers.push(byField(found.map(({ field, name }) => [field, name.id, name.name])));
    const known = new Set(kept.map(({ resource, id }) => `${resource} ${id}`));
    const added = unique(found.map(({ name }) => name)).filter(({ resource, id }) => !known.has(`${resource} ${id}`));
    if (added.length === 0) continue;
    // An edit that came in between has brought names of its own.
    const where = { planId: plan.id, index: step.index, names: step.names, erasedAt: null };
    await context.db.step.updateMany({ where, data: { names: encodeNames([...kept, ...added]) } });
  }
  return answers;
}

/** The names of the records that a Plan's changes refer to. */
export async function referencedNamesOf(context: ReviewerContext, plan: Plan): Promise<ReferencedNames[]> {
  const run = await loadRun(context, plan.runId);
  const steps = await loadStepsWithoutResults(context.db, plan.id);
  const viewer = viewerOf(context.member, plan);
  const unnamed = steps.map((step) => ({ step, values: valuesOf(stepViewOf(viewer, run, step)) }));
  const found = await completeNames(context, plan, unnamed);
  return found.map((names, index) => ({ index, names })).filter(({ names }) => Object.keys(names).length > 0);
}
