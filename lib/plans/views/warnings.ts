import type { MemberContext } from "@/lib/access/member";
import { loadRun, type Run } from "@/lib/bindings/run";
import { resolveOperation } from "@/lib/calls/resolve";
import { targetOf } from "@/lib/calls/target";
import { findDrift } from "@/lib/contract/records/diff";
import { valuesOf } from "@/lib/plans/names/references";
import { loadSteps, OPEN, type Plan } from "@/lib/plans/plan";
import type { ReviewerContext } from "@/lib/plans/review/as-caller";
import { type ReviewReader, reviewReader } from "@/lib/plans/review/review-reader";
import { knownParentOf, requireSameContext, resourceOfStep } from "@/lib/plans/step";
import { stored } from "@/lib/plans/stored-step";
import { plansClosedTo, viewerOf, visiblePlans } from "@/lib/plans/visibility";
import type { StepRow } from "@/lib/platform/database/rows";
import { Problem } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
import { completeNames } from "./referenced-names";
import type { StepWarning } from "./schemas";
import { stillVisible } from "./view";

const MOST_OTHER_PLANS = 5;

type RecordCheck = Pick<StepWarning, "drift" | "gone" | "unchecked"> & { raw?: JsonObject };

const UNCHANGED: RecordCheck = { drift: [], gone: false, unchecked: null };

/** The executor's stale check, ahead of time. */
async function checkRecord(read: ReviewReader, run: Run, step: StepRow): Promise<RecordCheck> {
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
  const drift = found ? findDrift(resource, stored.baseline(step), found.raw, stored.content(step).written) : [];
  return { ...UNCHANGED, drift: stillVisible(resource, drift), raw: found?.raw };
}

/** By record key. A Plan that the member may not see, or that is private to others, is left out. */
async function otherOpenPlans(
  context: MemberContext,
  plan: Plan,
  steps: readonly StepRow[],
): Promise<Map<string | null, StepWarning["other_plans"]>> {
  const rows = await context.db.step.findMany({
    where: {
      recordKey: { in: steps.flatMap((step) => step.recordKey ?? []) },
      planId: { not: plan.id },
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

/** The Steps of a Plan in review whose record has changed, or is the target of another open Plan. */
export async function warningsOf(context: ReviewerContext, plan: Plan): Promise<StepWarning[]> {
  if (plan.approval !== "awaiting") return [];
  const run = await loadRun(context, plan.runId);
  const viewer = viewerOf(context.member, plan);
  const steps = (await loadSteps(context.db, plan.id)).filter(
    (step) => step.status === "pending" && step.recordKey !== null && viewer.sees(resourceOfStep(run, step)),
  );
  const others = await otherOpenPlans(context, plan, steps);
  const read = reviewReader(context, plan);
  const checks = await Promise.all(steps.map(async (step) => ({ step, ...(await checkRecord(read, run, step)) })));
  const drifted = checks.map(({ step, drift, raw }) => ({ step, values: valuesOf({ drift }), raw }));
  const names = await completeNames(context, plan, drifted);
  const warnings = checks.map(({ step, drift, gone, unchecked }, at) => ({
    index: step.index,
    drift,
    names: Object.keys(names[at] ?? {}).length > 0 ? names[at] : undefined,
    gone,
    unchecked,
    other_plans: others.get(step.recordKey) ?? [],
  }));
  return warnings.filter(
    ({ drift, gone, unchecked, other_plans }) => drift.length > 0 || gone || unchecked || other_plans.length > 0,
  );
}
