import type { CallContext } from "@/lib/calls/context";
import { observing } from "@/lib/plans/observations";
import type { ReviewerContext } from "@/lib/plans/review/as-caller";
import { hasSameContext, recordKeysOf, resourceOfStep } from "@/lib/plans/step";
import { stored } from "@/lib/plans/stored-step";
import type { StepRow } from "@/lib/platform/database/rows";
import {
  type Candidate,
  ERASED,
  type FollowUp,
  followUp,
  type Outline,
  openSource,
  type Source,
  UNSETTLED,
} from "./follow-up";
import { inverseOf } from "./inverse";
import type { LeftOut } from "./left-out";
import { findUndosAhead } from "./undo-order";

const ELSEWHERE = "The trusted context of its caller has changed since, so its id could now mean another record.";

function reverse(call: CallContext, step: StepRow, steps: readonly StepRow[]): Candidate | LeftOut {
  const { index } = step;
  if (step.status === "unknown") return { index, reason: UNSETTLED };
  if (step.erasedAt) return { index, reason: ERASED };
  if (!hasSameContext(resourceOfStep(call.run, step).binding, call.caller, stored.content(step)))
    return { index, reason: ELSEWHERE };
  const inverse = inverseOf(call.run, step, steps);
  if (typeof inverse === "string") return { index, reason: inverse };
  return { step, item: inverse.item, needs: [], unrestored: inverse.unrestored.map((each) => ({ index, ...each })) };
}

/**
 * A record is deleted only after what was built on it has been undone, so sparing a comment spares its issue. Where a
 * link between new records cannot be undone, each of them follows the next.
 */
function inOrder(candidates: readonly Candidate[], steps: readonly StepRow[]): Candidate[] {
  const undone = new Set(candidates.map(({ step }) => step.index));
  const after = new Map<number, number[]>();
  for (const { index, status, dependsOn } of steps) {
    const created = dependsOn.filter((other) => status === "succeeded" && steps[other]?.kind === "create");
    for (const [at, each] of created.entries()) {
      const first = undone.has(index) ? [index] : created.slice(at + 1);
      after.set(each, [...(after.get(each) ?? []), ...first]);
    }
  }
  return candidates.map((each) => ({ ...each, item: { ...each.item, after: after.get(each.step.index) } }));
}

/** What an Undo of these Steps would do, last first, and what it could not. It reads no record. */
export function outlineUndo(call: CallContext, steps: readonly StepRow[]): Pick<Outline, "candidates" | "leftOut"> {
  const reversed = steps
    .filter(({ status }) => status === "succeeded" || status === "unknown")
    .map((step) => reverse(call, step, steps))
    .reverse();
  const candidates = reversed.filter((each) => "item" in each);
  return { candidates: inOrder(candidates, steps), leftOut: reversed.filter((each) => "reason" in each) };
}

/** The agent's later Steps that touched a record which this Plan created, if they are being taken back too. */
async function findExcused({ plan, steps, call: { db } }: Source, isOneOfAll: boolean): Promise<StepRow[]> {
  const created = recordKeysOf(steps.filter(({ kind }) => kind === "create"));
  if (created.length === 0) return [];
  const later = { agentId: plan.agentId, id: { gt: plan.id } };
  const undos = await db.plan.findMany({
    where: { ...later, origin: "undo", approval: { in: ["awaiting", "approved"] }, sourcePlanId: { gt: plan.id } },
    select: { id: true, sourcePlanId: true },
  });
  const takenBack = undos.flatMap(({ id, sourcePlanId }) => [id, sourcePlanId ?? id]);
  return db.step.findMany({
    where: { plan: later, planId: isOneOfAll ? undefined : { in: takenBack }, ...observing(created) },
    orderBy: { index: "asc" },
  });
}

/**
 * A Plan that puts back the before-values of the Steps that succeeded. `isOneOfAll` where all that the agent did since is
 * being undone as well: one changed record must then not hold up the rest.
 */
export async function undo(context: ReviewerContext, id: string, { isOneOfAll = false } = {}): Promise<FollowUp> {
  const source = await openSource(context, id, "undo");
  const outline = outlineUndo(source.call, source.steps);
  const undone = outline.candidates.map(({ step }) => step);
  return followUp(source, {
    ...outline,
    origin: "undo",
    onError: isOneOfAll ? "continue" : source.plan.onError,
    afterPlanIds: await findUndosAhead(context.db, source.plan, undone),
    excused: await findExcused(source, isOneOfAll),
  });
}
