import { GATEWAY } from "@/lib/audit/event";
import { recordEvent } from "@/lib/audit/record-event";
import { concludePlan, skipSteps } from "@/lib/plans/lifecycle/transitions";
import { aboutPlan, type LockedPlan, OPEN } from "@/lib/plans/plan";
import { encode, type StepError } from "@/lib/plans/stored-step";
import type { Prisma, StepRow } from "@/lib/platform/database/rows";
import { requeue } from "./lease";
import type { Ending, Wait } from "./step-outcome";

async function skipDependents(locked: LockedPlan, index: number): Promise<void> {
  let causes = [index];
  while (causes.length > 0) {
    const where = { planId: locked.plan.id, status: "pending" as const, dependsOn: { hasSome: causes } };
    causes = (await locked.tx.step.findMany({ where, select: { index: true } })).map((step) => step.index);
    if (causes.length > 0) await skipSteps(locked, "It depends on a Step that did not succeed.", causes);
  }
}

function storable(text: string | null | undefined): string | undefined {
  return text?.replaceAll("\0", "\uFFFD");
}

export function columnsOf(step: StepRow, ending: Ending): Prisma.StepUpdateManyMutationInput {
  const { status, record, error } = ending;
  return {
    status,
    attention: status === "unknown" || status === "stale" || (ending.mismatches ?? []).length > 0,
    error: error ? encode(error) : null,
    result: encode(ending.result),
    mismatches: encode(ending.mismatches) ?? null,
    drift: encode(ending.drift) ?? null,
    observed: encode(ending.observed),
    recordId: storable(record?.id),
    recordKey: record?.key,
    targetLabel: step.targetLabel ?? storable(record?.label),
    recordUrl: step.recordUrl ?? storable(record?.url),
  };
}

/** Ends a Step, skips those that cannot follow it, and ends the Plan if it was the last. True once the Plan has ended. */
export async function saveEnding(
  locked: LockedPlan,
  step: StepRow & { connection: { name: string } },
  ending: Ending,
  isLast: boolean,
): Promise<boolean> {
  const { tx, plan, now } = locked;
  const { status, record, error } = ending;
  const { count } = await tx.step.updateMany({
    // A cancellation may have skipped it meanwhile.
    where: { planId: plan.id, index: step.index, status: { in: [...OPEN] } },
    data: { ...columnsOf(step, ending), holding: null, endedAt: now },
  });
  if (count > 0) {
    const about = {
      connection: step.connection.name,
      operation: step.operation,
      recordId: record?.id ?? step.recordId,
    };
    const data = { index: step.index, error: error?.code ?? null, mismatches: ending.mismatches?.length ?? 0 };
    recordEvent(tx, { ...aboutPlan(plan, GATEWAY), ...about, type: "step.ended", outcome: status, data });
  }
  if (status === "succeeded" && !isLast) return false;
  if (status === "skipped") await skipSteps(locked, error?.detail ?? "");
  else if (status !== "succeeded" && plan.onError === "stop")
    await skipSteps(locked, "An earlier Step did not succeed.");
  else if (status !== "succeeded") await skipDependents(locked, step.index);
  return (await concludePlan(locked)).plan.endedAt !== null;
}

/** A Problem advises whoever made the call. Whoever reads of a waiting Step must not propose it a second time. */
function whileWaiting({ code, detail }: StepError): StepError {
  return { code, detail: detail.replace(/(Wait, then try again|Try again later)\.$/, "The gateway will try again.") };
}

/** Gives up the lease until the wait is over. A marked Step keeps its record, since its write may still land. */
export async function saveWait(locked: LockedPlan, step: StepRow, wait: Wait): Promise<void> {
  const { tx, plan, now } = locked;
  const where = { planId: plan.id, index: step.index };
  await tx.step.updateMany({
    where: { ...where, status: { in: [...OPEN] } },
    data: {
      error: wait.why && encode(whileWaiting(wait.why)),
      waits: wait.counts ? { increment: 1 } : undefined,
      status: wait.unmark ? "pending" : undefined,
    },
  });
  await tx.step.updateMany({ where: { ...where, status: "pending" }, data: { holding: null } });
  const untilDeadline = plan.deadline ? Math.max(0.1, (plan.deadline.getTime() - now.getTime()) / 1000) : wait.seconds;
  const isDropped = plan.approval === "cancelled" && wait.unmark;
  const seconds = isDropped ? 0 : Math.min(wait.seconds, untilDeadline);
  await requeue(locked, step.connectionId, seconds);
}
