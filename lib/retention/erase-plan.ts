import type { Actor } from "@/lib/audit/event";
import { recordEvent } from "@/lib/audit/record-event";
import { leftOutOf } from "@/lib/plans/follow-up/left-out";
import { aboutPlan, type LockedPlan, updatePlan } from "@/lib/plans/plan";
import { encode, type StepContent, type StepError, stored } from "@/lib/plans/stored-step";
import type { Prisma, StepRow } from "@/lib/platform/database/rows";

/** Whoever has yet to decide, send or settle a Step needs all of its Plan. */
export const KEEPS_EVERYTHING: Prisma.PlanWhereInput = {
  OR: [{ endedAt: null }, { steps: { some: { status: "unknown" } } }],
};

export type Cause = "retention" | "record" | "customer" | "plan";

const STEPS_AT_ONCE = 50;
/** Any other error may quote the App. */
const IN_OWN_WORDS: readonly StepError["code"][] = ["skipped", "stale"];

const ERASE_STEPS = `UPDATE "Step" AS step SET
    "content" = outline."content", "error" = outline."error", "mismatches" = outline."mismatches", "baseline" = '{}',
    "record" = NULL, "expected" = NULL, "result" = NULL, "drift" = NULL, "observed" = NULL, "names" = NULL,
    "targetLabel" = NULL, "recordUrl" = NULL, "erasedAt" = $3
  FROM json_to_recordset($4::json) AS outline("index" int, "content" text, "error" text, "mismatches" text)
  WHERE step."tenantId" = $1 AND step."planId" = $2 AND step."index" = outline."index"`;

type Outlined = Pick<StepRow, "index" | "content" | "error" | "mismatches">;

/** What stays: the ids that say where it wrote, the names of the fields, and the code of its error. */
function outlineOf(step: Outlined): Outlined {
  const { format, protocol, id, parent, after, changes } = stored.content(step);
  const content: StepContent = {
    ...{ format, protocol, id, parent, after, changes: changes.map(({ field }) => ({ field })) },
    ...{ context: {}, input: {}, request: {}, written: {}, unsettled: [] },
  };
  const error = stored.error(step);
  const isKept = error === null || IN_OWN_WORDS.includes(error.code);
  const mismatches = stored.mismatches(step)?.map(({ field, outside_diff }) => ({
    field,
    expected: null,
    actual: null,
    ...(outside_diff && { outside_diff }),
  }));
  return {
    index: step.index,
    content: encode(content),
    error: isKept ? step.error : encode({ code: error.code, detail: "The words of its error have been erased." }),
    mismatches: encode(mismatches) ?? null,
  };
}

async function eraseSteps({ tx, plan, now }: LockedPlan, indexes: number[]): Promise<void> {
  const planId = plan.id;
  for (let at = 0; at < indexes.length; at += STEPS_AT_ONCE) {
    const steps = await tx.step.findMany({
      where: { planId, index: { in: indexes.slice(at, at + STEPS_AT_ONCE) } },
      select: { index: true, content: true, error: true, mismatches: true },
    });
    await tx.unsafeSql(ERASE_STEPS, tx.tenantId, planId, now, JSON.stringify(steps.map(outlineOf)));
  }
  const where = { planId, stepIndex: { in: indexes } };
  await tx.attempt.updateMany({ where, data: { request: "{}", before: null, answer: null, result: null } });
  await tx.stepRevision.updateMany({ where, data: { content: null, record: null, baseline: null, names: null } });
}

/** One reason or comment is often copied to many Steps, and may quote any of them. */
async function eraseRemarks({ tx, plan: { id: planId } }: LockedPlan): Promise<void> {
  const given = { not: null };
  await tx.step.updateMany({
    where: { planId, OR: [{ reason: given }, { comment: given }] },
    data: { reason: null, comment: null },
  });
  await tx.stepRevision.updateMany({ where: { planId, comment: given }, data: { comment: null } });
  await tx.decision.updateMany({ where: { planId, rule: "" }, data: { comment: null } });
}

/**
 * Erases the values of a Plan's Steps, or of `only` some, and all of its reasons and comments. Gives the number of
 * Steps, or null if it had nothing to erase or must keep everything.
 */
export async function erasePlan(
  locked: LockedPlan,
  actor: Actor,
  cause: Cause,
  only?: readonly number[],
): Promise<number | null> {
  const { tx, plan, now } = locked;
  const planId = plan.id;
  if ((await tx.plan.count({ where: { id: planId, ...KEEPS_EVERYTHING } })) > 0) return null;
  const whole = await tx.step.findMany({ where: { planId, erasedAt: null }, select: { index: true } });
  const indexes = whole.map(({ index }) => index).filter((index) => only?.includes(index) ?? true);
  if (indexes.length === 0 && plan.erasedAt) return null;

  await eraseSteps(locked, indexes);
  await eraseRemarks(locked);
  const leftOut = leftOutOf(plan).map((each) => ({ ...each, reason: "The reason has been erased." }));
  await updatePlan(locked, {
    reason: null,
    leftOut: plan.leftOut && encode(leftOut),
    erasedAt: now,
    hasValues: indexes.length < whole.length,
  });
  recordEvent(tx, { ...aboutPlan(plan, actor), type: "plan.erased", data: { cause, steps: indexes.length } });
  return indexes.length;
}
