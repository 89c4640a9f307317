import type { MemberContext } from "@/lib/access/member";
import { loadRun, type Run } from "@/lib/bindings/run";
import { embeddedNames, type RecordName } from "@/lib/calls/name-finder";
import { resolveOperation } from "@/lib/calls/resolve";
import { targetOf } from "@/lib/calls/target";
import type { Change, Resource } from "@/lib/contract/catalog";
import { findDrift } from "@/lib/contract/records/diff";
import { changedSince } from "@/lib/plans/follow-up/changed-since";
import { loadWritesAhead, observedAhead, type WritesAhead } from "@/lib/plans/follow-up/undo-order";
import { valuesOf } from "@/lib/plans/names/references";
import { baselineAfter } from "@/lib/plans/observations";
import { loadStepsWithoutResults, OPEN, type Plan } from "@/lib/plans/plan";
import type { ReviewerContext } from "@/lib/plans/review/as-caller";
import { type ReviewReader, reviewReader } from "@/lib/plans/review/review-reader";
import { knownParentOf, recordKeysOf, requireSameContext, resourceOfStep } from "@/lib/plans/step";
import { type Observation, stored } from "@/lib/plans/stored-step";
import { plansClosedTo, viewerOf, visiblePlans } from "@/lib/plans/visibility";
import type { StepRow } from "@/lib/platform/database/rows";
import { Problem } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
import { batchOf } from "./batch";
import { completeNames } from "./referenced-names";
import type { StepWarning } from "./schemas";
import { stillVisible } from "./view";

const MOST_OTHER_PLANS = 5;

type RecordCheck = Pick<StepWarning, "drift" | "gone" | "unchecked"> & { embedded?: RecordName[] };

const UNCHANGED: RecordCheck = { drift: [], gone: false, unchecked: null };

/** What the Undos that a Plan waits for have done to its records, and have yet to do. */
type Ahead = { observed: Observation[]; writes: WritesAhead };

function driftOf(resource: Resource, step: StepRow, raw: JsonObject, ahead: Ahead): Change[] {
  const { written } = stored.content(step);
  const done = ahead.observed.filter(
    ({ record, field }) => record === step.recordKey && !Object.hasOwn(written, field),
  );
  const toCome = ahead.writes.get(step.recordKey ?? "") ?? [];
  return findDrift(resource, baselineAfter(resource, stored.baseline(step), done), raw, written).filter(
    ({ field }) => !toCome.some((values) => Object.hasOwn(values, field)),
  );
}

/** The executor's stale check, ahead of time. */
async function checkRecord(read: ReviewReader, run: Run, step: StepRow, ahead: Ahead): Promise<RecordCheck> {
  const { name, key, resource } = resourceOfStep(run, step);
  let wasAllowed = false;
  const found = await read((call) => {
    const bound = resolveOperation(call, name, key);
    requireSameContext(bound.binding, call.caller, stored.content(step));
    const target = targetOf(call.caller, bound, {
      id: step.recordId ?? undefined,
      parent: knownParentOf(stored.content(step)),
    });
    wasAllowed = true;
    return { ...bound, target };
  });
  if (found instanceof Problem) {
    // A Resource that the caller may no longer read is also `not_found`, but its record is not gone.
    return wasAllowed && found.code === "not_found"
      ? { ...UNCHANGED, gone: true }
      : { ...UNCHANGED, unchecked: found.message };
  }
  if (!found) return UNCHANGED;
  const drift = stillVisible(resource, driftOf(resource, step, found.raw, ahead));
  return { ...UNCHANGED, drift, embedded: embeddedNames(resource, found.raw) };
}

/** By record key. A Plan that the member may not see, or that is private to others, is left out. */
async function otherOpenPlans(
  context: MemberContext,
  plan: Plan,
  steps: readonly StepRow[],
): Promise<Map<string | null, StepWarning["other_plans"]>> {
  const rows = await context.db.step.findMany({
    where: {
      recordKey: { in: recordKeysOf(steps) },
      // Undos that run in turn are no rivals.
      planId: { notIn: [plan.id, ...plan.afterPlanIds] },
      NOT: { plan: { afterPlanIds: { has: plan.id } } },
      status: { in: [...OPEN] },
      plan: { ...(await visiblePlans(context)), NOT: await plansClosedTo(context) },
    },
    select: { recordKey: true, planId: true, plan: { select: { agent: { select: { name: true } } } } },
    distinct: ["recordKey", "planId"],
    orderBy: { planId: "asc" },
  });
  const others = new Map<string | null, StepWarning["other_plans"]>();
  for (const { recordKey, planId, plan: other } of rows) {
    const known = others.get(recordKey) ?? [];
    if (known.length < MOST_OTHER_PLANS) others.set(recordKey, [...known, { id: planId, agent: other.agent.name }]);
  }
  return others;
}

/**
 * In review: the Steps that are odd, or whose record has changed or is the target of another open Plan. A follow-up's Step whose record
 * had changed since the first Plan keeps its entry for good, excluded or not.
 */
export async function warningsOf(context: ReviewerContext, plan: Plan, withOdd: boolean): Promise<StepWarning[]> {
  const { db } = context;
  if (plan.approval !== "awaiting" && plan.origin === "agent") return [];
  const run = await loadRun(context, plan.runId);
  const viewer = viewerOf(context.member, plan);
  const all = await loadStepsWithoutResults(db, plan.id);
  const odd = withOdd && plan.approval === "awaiting" ? (await batchOf(context, plan, run, all)).odd : null;
  const steps = all.filter((step) => viewer.sees(resourceOfStep(run, step)));
  const isInReview = (step: StepRow): boolean =>
    plan.approval === "awaiting" && step.status === "pending" && step.recordKey !== null;
  const inReview = steps.filter(isInReview);
  const others = await otherOpenPlans(context, plan, inReview);
  const ahead = {
    writes: await loadWritesAhead(db, plan, inReview),
    observed: await observedAhead(db, plan, recordKeysOf(inReview)),
  };
  const read = reviewReader(context, plan);
  const checks = await Promise.all(
    steps.map(async (step) => {
      const { resource } = resourceOfStep(run, step);
      const check = isInReview(step) ? await checkRecord(read, run, step, ahead) : UNCHANGED;
      return { step, ...check, since: stillVisible(resource, changedSince(resource, step)) };
    }),
  );
  const drifted = checks.map(({ step, drift, since, embedded }) => ({
    step,
    values: valuesOf({ drift: [...drift, ...since] }),
    embedded,
  }));
  const names = await completeNames(context, plan, drifted);
  const warnings = checks.map(({ step, drift, since, gone, unchecked }, at) => ({
    index: step.index,
    odd: odd?.get(step.index) ?? null,
    drift,
    changed_since: since,
    names: Object.keys(names[at] ?? {}).length > 0 ? names[at] : undefined,
    gone,
    unchecked,
    other_plans: (isInReview(step) && others.get(step.recordKey)) || [],
  }));
  return warnings.filter(
    ({ odd: reason, drift, changed_since, gone, unchecked, other_plans }) =>
      reason || gone || unchecked || [drift, changed_since, other_plans].some((list) => list.length > 0),
  );
}
