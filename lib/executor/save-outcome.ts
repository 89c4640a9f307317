import { type AuditEvent, GATEWAY } from "@/lib/audit/event";
import { recordEvent } from "@/lib/audit/record-event";
import { concludePlan, skipSteps } from "@/lib/plans/lifecycle/transitions";
import { aboutPlan, type LockedPlan, OPEN, type Plan } from "@/lib/plans/plan";
import { encode, type StepError } from "@/lib/plans/stored-step";
import type { Prisma, StepRow } from "@/lib/platform/database/rows";
import { type Lease, type OpenStep, requeue } from "./lease";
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
    watched: null,
    recordId: storable(record?.id),
    recordKey: record?.key,
    targetLabel: step.targetLabel ?? storable(record?.label),
    recordUrl: step.recordUrl ?? storable(record?.url),
  };
}

function endedEvent(plan: Plan, step: OpenStep, { status, record, error, mismatches = [] }: Ending): AuditEvent {
  const about = { connection: step.connectionName, operation: step.operation, recordId: record?.id ?? step.recordId };
  const data = { index: step.index, error: error?.code ?? null, mismatches: mismatches.length };
  return { ...aboutPlan(plan, GATEWAY), ...about, type: "step.ended", outcome: status, data };
}

/** A success that leaves the rest of the Plan as it is, in one statement. */
async function saveSuccess(lease: Lease, plan: Plan, step: OpenStep, ending: Ending): Promise<void> {
  const columns = Object.entries(columnsOf(step, ending)).filter(([, value]) => value !== undefined);
  const sql = `changed AS (
    UPDATE "Step" s SET ${columns.map(([name], at) => `"${name}" = $${at + 6}`).join()}, "holding" = NULL, "endedAt" = held."now"
    FROM held WHERE s."tenantId" = $1 AND s."planId" = $2 AND s."index" = $5 AND s."status" IN ('pending', 'running')
    RETURNING s."index")`;
  const event = { ...endedEvent(plan, step, ending), type: "step.ended", outcome: "succeeded" } as const;
  await lease.change(sql, [step.index, ...columns.map(([, value]) => value)], event);
}

/** Ends a Step, skips those that cannot follow it, and ends the Plan if it was the last. True once the Plan has ended. */
export function saveEnding(
  lease: Lease,
  plan: Plan,
  step: OpenStep,
  ending: Ending,
  isLast: boolean,
): Promise<boolean> {
  if (ending.status === "succeeded" && !isLast) return saveSuccess(lease, plan, step, ending).then(() => false);
  return lease.transaction(plan, (locked) => saveWithConsequences(locked, step, ending));
}

async function saveWithConsequences(locked: LockedPlan, step: OpenStep, ending: Ending): Promise<boolean> {
  const { tx, plan, now } = locked;
  const { status, error } = ending;
  const { count } = await tx.step.updateMany({
    // A cancellation may have skipped it meanwhile.
    where: { planId: plan.id, index: step.index, status: { in: [...OPEN] } },
    data: { ...columnsOf(step, ending), holding: null, endedAt: now },
  });
  if (count > 0) recordEvent(tx, endedEvent(plan, step, ending));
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
      ...(wait.unmark && { status: "pending", watched: null }),
    },
  });
  await tx.step.updateMany({ where: { ...where, status: "pending" }, data: { holding: null } });
  const untilDeadline = plan.deadline ? Math.max(0.1, (plan.deadline.getTime() - now.getTime()) / 1000) : wait.seconds;
  const isDropped = plan.approval === "cancelled" && wait.unmark;
  const seconds = isDropped ? 0 : Math.min(wait.seconds, untilDeadline);
  await requeue(locked, step.connectionId, seconds);
}
