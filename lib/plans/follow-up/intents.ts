// An intent names one thing to do, such as "undo Step 3 of that Plan". Every Step that tries it carries it, however many
// Plans that takes, so it is done at most once.

import type { Actor } from "@/lib/audit/event";
import { GATEWAY } from "@/lib/audit/event";
import { recordEvent } from "@/lib/audit/record-event";
import { aboutPlan, type LockedPlan, OPEN, type Plan } from "@/lib/plans/plan";
import type { PlanOrigin, Prisma, StepRow } from "@/lib/platform/database/rows";
import type { Tables, Tx } from "@/lib/platform/database/tenant";

export type FollowUpOrigin = Exclude<PlanOrigin, "agent">;

const MAY_HAVE_WRITTEN = ["succeeded", "unknown"] as const;

export function intentOf(origin: FollowUpOrigin, step: Pick<StepRow, "planId" | "index" | "intent">): string {
  return (origin === "reproposal" ? step.intent : null) ?? `${origin} ${step.planId} ${step.index}`;
}

/** The Steps that take something back: those of an Undo, and of an Undo that was proposed again. */
export const UNDOING: Prisma.StepWhereInput = { intent: { startsWith: "undo " } };

/** The Steps that have done one of these intents, or still may. Version 0.1.0 stored no claims. */
export function claiming(intents: string[]): Prisma.StepWhereInput {
  return {
    intent: { in: intents },
    OR: [{ claim: { not: null } }, { status: { in: [...OPEN, ...MAY_HAVE_WRITTEN] } }],
  };
}

export async function isUndo(db: Tables, { id, origin }: Plan): Promise<boolean> {
  return origin !== "agent" && (origin === "undo" || (await db.step.count({ where: { planId: id, ...UNDOING } })) > 0);
}

type Moved = Pick<StepRow, "planId" | "index" | "operation" | "recordId">;

function recordMoves(tx: Tx, type: "step.taken_up" | "step.returned", by: Plan, actor: Actor, steps: Moved[]): void {
  for (const { index, ...about } of steps)
    recordEvent(tx, { ...aboutPlan(by, actor), ...about, type, data: { index, follow_up: by.id } });
}

/** The Step that is followed up, one that an earlier follow-up gave back, and that follow-up's own if it went stale. */
const TAKE_UP = `UPDATE "Step" AS step SET "attention" = false, "takenUpBy" = taken."intent"
  FROM unnest($3::int[], $4::text[]) AS taken("index", "intent")
  WHERE step."tenantId" = $1 AND step."attention" AND step."status" <> 'unknown' AND (
    (step."planId" = $2 AND step."index" = taken."index") OR step."takenUpBy" = taken."intent"
    OR (step."intent" = taken."intent" AND step."status" = 'stale'))
  RETURNING step."planId", step."index", step."operation", step."recordId"`;

/** Takes the Steps that a new follow-up deals with off the list of those that need attention. */
export async function takeUp(
  { tx, plan }: LockedPlan,
  actor: Actor,
  steps: readonly { index: number; intent: string }[],
): Promise<void> {
  const columns = [steps.map(({ index }) => index), steps.map(({ intent }) => intent)];
  const taken = await tx.unsafeSql<Moved>(TAKE_UP, tx.tenantId, plan.sourcePlanId, ...columns);
  recordMoves(tx, "step.taken_up", plan, actor, taken);
}

/** As a follow-up ends: frees what it did not apply, and gives back to Needs attention what nothing came of. */
export async function releaseIntents({ tx, plan }: LockedPlan): Promise<void> {
  const planId = plan.id;
  await tx.step.updateMany({ where: { planId, status: { notIn: [...MAY_HAVE_WRITTEN] } }, data: { claim: null } });
  const steps = await tx.step.findMany({ where: { planId }, select: { intent: true, status: true } });
  const intentsOf = (statuses: StepRow["status"][]): { in: string[] } => ({
    in: steps.filter(({ status }) => statuses.includes(status)).flatMap(({ intent }) => intent ?? []),
  });
  // A stale or unknown Step needs attention itself, in place of the old one.
  const dealtWith = { takenUpBy: intentsOf([...MAY_HAVE_WRITTEN, "stale"]) };
  await tx.step.updateMany({ where: dealtWith, data: { takenUpBy: null } });
  const returned = await tx.step.updateManyAndReturn({
    where: { takenUpBy: intentsOf(["failed", "skipped", "excluded"]) },
    data: { attention: true },
    select: { planId: true, index: true, operation: true, recordId: true },
  });
  recordMoves(tx, "step.returned", plan, GATEWAY, returned);
}
