import type { Member, MemberContext } from "@/lib/access/member";
import type { Actor } from "@/lib/audit/event";
import { isUndo } from "@/lib/plans/follow-up/intents";
import { lockPlan, OPEN, type Plan } from "@/lib/plans/plan";
import { findVisiblePlan, mayDecide } from "@/lib/plans/visibility";
import type { Prisma } from "@/lib/platform/database/rows";
import type { TenantDb, Tx } from "@/lib/platform/database/tenant";
import { Problem } from "@/lib/platform/errors";
import { closePlan } from "./transitions";

export function mayCancel(member: Member, plan: Plan): boolean {
  return member.id === plan.principalId || mayDecide(member, plan);
}

export async function cancelAsMember(context: MemberContext, id: string): Promise<Plan> {
  const plan = await findVisiblePlan(context, id);
  if (mayCancel(context.member, plan)) return cancelPlan(context.db, id, context.actor);
  throw new Problem("forbidden", "Only a Plan's principal, and those who may decide it, can cancel it.");
}

export async function cancelAsAgent(db: TenantDb, plan: Plan, actor: Actor): Promise<Plan> {
  if (!(await isUndo(db, plan))) return cancelPlan(db, plan.id, actor);
  throw new Problem("forbidden", "A person made this Plan to undo an earlier one, and only a person can cancel it.");
}

/** Skips the Steps that have no mark, even after approval. Cancelling twice is no error. */
function cancelPlan(db: TenantDb, id: string, actor: Actor): Promise<Plan> {
  return db.transaction(async (tx) => {
    const locked = await lockPlan(tx, id);
    const { approval, status, endedAt } = locked.plan;
    if (approval === "cancelled") return locked.plan;
    if (endedAt) {
      throw new Problem(
        "already_decided",
        `This Plan has ended (${approval}, ${status}), so there is nothing left to cancel.`,
      );
    }
    return (await closePlan(locked, "cancelled", actor)).plan;
  });
}

/** For a token or an agent that is stopped, which does not stop an Undo. Gives the number that it cancelled. */
export async function cancelOpenPlans(tx: Tx, where: Prisma.PlanWhereInput, actor: Actor): Promise<number> {
  const open = await tx.plan.findMany({
    where: { ...where, status: { in: [...OPEN] }, origin: { not: "undo" } },
    select: { id: true },
  });
  let cancelled = 0;
  for (const { id } of open) {
    const locked = await lockPlan(tx, id);
    if (locked.plan.endedAt || locked.plan.approval === "cancelled") continue;
    await closePlan(locked, "cancelled", actor);
    cancelled++;
  }
  return cancelled;
}
