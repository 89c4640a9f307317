import type { MemberContext } from "@/lib/access/member";
import type { Plan } from "@/lib/plans/plan";
import { hashOf } from "@/lib/platform/hash";
import type { Progress } from "./schemas";
import { countsOf } from "./view";

/** Changes with whatever a reviewer must see at once: an edit, a vote, a new state, a fault, or anyone's rights. */
export async function stampOf({ db, tenant }: MemberContext, plan: Plan): Promise<string> {
  const planId = plan.id;
  const votes = await db.decision.count({ where: { planId } });
  const noted = await db.step.findMany({
    where: { planId, OR: [{ settledBy: { not: null } }, { error: { not: null }, status: { not: "skipped" } }] },
    select: { index: true, status: true, settledBy: true },
    orderBy: { index: "asc" },
  });
  const followUps =
    plan.endedAt &&
    (await db.plan.findMany({
      where: { sourcePlanId: planId },
      select: { approval: true, status: true },
      orderBy: { id: "asc" },
    }));
  const isAhead = { id: { in: plan.afterPlanIds }, endedAt: null };
  const ahead = plan.afterPlanIds.length > 0 ? [await db.plan.count({ where: isAhead })] : [];
  // What 0.1.0 did not have is left out where it does not apply, so that its Plans keep their stamps.
  const erased = plan.erasedAt ? [plan.erasedAt] : [];
  return hashOf([plan.hash, plan.approval, plan.status, ...erased, votes, noted, followUps, ...ahead, tenant.version]);
}

export async function progressOf(context: MemberContext, plan: Plan): Promise<Progress> {
  const steps = await context.db.step.findMany({
    where: { planId: plan.id },
    select: { status: true },
    orderBy: { index: "asc" },
  });
  return { stamp: await stampOf(context, plan), counts: countsOf(steps), statuses: steps.map((step) => step.status) };
}
