import type { Actor, AuditEvent } from "@/lib/audit/event";
import type { Run } from "@/lib/bindings/run";
import type { Prisma, StepRow } from "@/lib/platform/database/rows";
import type { Tables, Tx } from "@/lib/platform/database/tenant";
import { Problem } from "@/lib/platform/errors";
import { hashOf } from "@/lib/platform/hash";

export const WITH_CALLER = { agent: true, principal: true, customer: true } as const;

export type Plan = Prisma.PlanGetPayload<{ include: typeof WITH_CALLER }>;

/** A Plan whose row this transaction has locked, and the database's time at that moment. */
export interface LockedPlan {
  readonly tx: Tx;
  readonly plan: Plan;
  readonly now: Date;
}

export const OPEN = ["pending", "running"] as const;

export function noSuchPlan(): Problem {
  return new Problem("not_found", "There is no such Plan that you may see. Check the id against the list of Plans.");
}

export async function findPlan(db: Tables, where: Prisma.PlanWhereInput): Promise<Plan> {
  const plan = await db.plan.findFirst({ where, include: WITH_CALLER });
  if (!plan) throw noSuchPlan();
  return plan;
}

/** Votes, edits, cancellation, expiry and marks all begin here, which is what keeps them from crossing. */
export async function lockPlan(tx: Tx, id: string): Promise<LockedPlan> {
  const [row] = await tx.unsafeSql<{ now: Date }>(
    // The clock is read outside the subquery, and so after any wait for the lock.
    `SELECT clock_timestamp() AS "now" FROM (SELECT FROM "Plan" WHERE "tenantId" = $1 AND "id" = $2 FOR NO KEY UPDATE) AS locked`,
    tx.tenantId,
    id,
  );
  if (!row) throw noSuchPlan();
  return { tx, plan: await findPlan(tx, { id }), now: row.now };
}

export async function updatePlan(locked: LockedPlan, data: Prisma.PlanUncheckedUpdateManyInput): Promise<LockedPlan> {
  const row = await locked.tx.plan.update({ where: { id: locked.plan.id }, data });
  return { ...locked, plan: { ...locked.plan, ...row } };
}

export function loadSteps(db: Tables, planId: string): Promise<StepRow[]> {
  return db.step.findMany({ where: { planId }, orderBy: { index: "asc" } });
}

/** For what shows no result: these can outweigh all the rest. */
export async function loadStepsWithoutResults(db: Tables, planId: string): Promise<StepRow[]> {
  const rows = await db.step.findMany({ where: { planId }, omit: { result: true }, orderBy: { index: "asc" } });
  return rows.map((row) => ({ ...row, result: null }));
}

/** What a decision names. The revision is part of it, so that an edit that is undone does not bring old votes back. */
export function planHash(
  plan: Pick<Plan, "id" | "revision" | "onError">,
  run: Run,
  steps: readonly (Pick<StepRow, "binding" | "operation" | "content" | "baseline"> & { status?: string })[],
): string {
  const covered = steps.map((step) => [
    step.binding,
    step.operation,
    step.content,
    step.baseline,
    step.status === "excluded",
  ]);
  return hashOf({ id: plan.id, revision: plan.revision, on_error: plan.onError, pins: run.pins, steps: covered });
}

/** The part of an audit event that says which Plan, and whose. */
export function aboutPlan(plan: Plan, actor: Actor): Omit<AuditEvent, "type"> {
  const { agent, principal, customer } = plan;
  return {
    actor: { ...actor, requestId: actor.requestId ?? plan.requestId ?? undefined },
    agent: agent.name,
    principal: principal.email,
    customer: customer?.key,
    runId: plan.runId,
    planId: plan.id,
  };
}
