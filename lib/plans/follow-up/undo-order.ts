// Several Plans may have written one record in turn. Their Undos can all be made at once, newest first: each is drafted
// on what those ahead of it will have put back, and waits for them. If they do not, its stale check fails.

import { unique } from "@/lib/contract/values";
import { observing } from "@/lib/plans/observations";
import { type LockedPlan, OPEN, type Plan } from "@/lib/plans/plan";
import { changedValuesOf, recordKeysOf } from "@/lib/plans/step";
import { type Observation, stored } from "@/lib/plans/stored-step";
import type { StepRow } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import type { JsonObject } from "@/lib/platform/json";

/** By record key: what open Steps will write, in order. */
export type WritesAhead = ReadonlyMap<string, JsonObject[]>;

type Ordered = Pick<Plan, "afterPlanIds">;

/** The open Undos that must precede one of these Steps. A delete follows all on its Connection, since it may cascade. */
export async function findUndosAhead(db: Tables, source: Plan, steps: readonly StepRow[]): Promise<string[]> {
  const { id, agentId, customerId } = source;
  const deletesIn = unique(steps.filter(({ kind }) => kind === "create").map(({ connectionId }) => connectionId));
  const related = [{ recordKey: { in: recordKeysOf(steps) } }, { connectionId: { in: deletesIn } }];
  const open = { status: { in: [...OPEN] } };
  const plans = await db.plan.findMany({
    where: {
      agentId,
      customerId,
      origin: "undo",
      sourcePlanId: { gt: id },
      ...open,
      steps: { some: { ...open, OR: related } },
    },
    select: { id: true },
  });
  return plans.map((plan) => plan.id);
}

/** What the Undos ahead have yet to write to the records of `steps`. Ask before reading those records. */
export async function loadWritesAhead(
  db: Tables,
  { afterPlanIds }: Ordered,
  steps: readonly StepRow[],
): Promise<WritesAhead> {
  const writes = new Map<string, JsonObject[]>();
  if (afterPlanIds.length === 0) return writes;
  const ahead = await db.step.findMany({
    where: { planId: { in: afterPlanIds }, status: { in: [...OPEN] }, recordKey: { in: recordKeysOf(steps) } },
    orderBy: [{ plan: { sourcePlanId: "desc" } }, { index: "asc" }],
  });
  for (const step of ahead) {
    const key = step.recordKey ?? "";
    writes.set(key, [...(writes.get(key) ?? []), changedValuesOf(stored.content(step))]);
  }
  return writes;
}

/** What the Undos ahead have changed in these records, oldest first. None of it is the waiting Plan's own. */
export async function observedAhead(
  db: Tables,
  { afterPlanIds }: Ordered,
  recordKeys: readonly string[],
): Promise<Observation[]> {
  if (afterPlanIds.length === 0) return [];
  const steps = await db.step.findMany({
    where: { planId: { in: afterPlanIds }, ...observing(recordKeys) },
    select: { observed: true },
    orderBy: [{ endedAt: "asc" }, { index: "asc" }],
  });
  return steps.flatMap((step) => stored.observed(step) ?? []).map((observed) => ({ ...observed, isOwn: false }));
}

export async function isBehindOthers(db: Tables, { afterPlanIds }: Ordered): Promise<boolean> {
  return afterPlanIds.length > 0 && (await db.plan.count({ where: { id: { in: afterPlanIds }, endedAt: null } })) > 0;
}

/** A Plan that a worker holds is skipped. It looks again by itself. */
const WAKE = `UPDATE "Plan" SET "dueAt" = clock_timestamp() WHERE "id" IN (
  SELECT "id" FROM "Plan" AS waiting
  WHERE "tenantId" = $1 AND "agentId" = $2 AND "status" = 'pending' AND "approval" = 'approved' AND "leaseToken" IS NULL
    AND $3 = ANY("afterPlanIds")
    AND NOT EXISTS (SELECT FROM "Plan" WHERE "id" = ANY(waiting."afterPlanIds") AND "id" <> $3 AND "endedAt" IS NULL)
  FOR NO KEY UPDATE SKIP LOCKED) RETURNING "id"`;

/** As an Undo ends: starts those that waited only for it. */
export async function wakeUndosBehind({ tx, plan }: LockedPlan): Promise<void> {
  if ((await tx.unsafeSql(WAKE, tx.tenantId, plan.agentId, plan.id)).length > 0) await tx.enqueue("execute");
}
