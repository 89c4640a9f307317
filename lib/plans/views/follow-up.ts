import type { MemberContext } from "@/lib/access/member";
import type { Run } from "@/lib/bindings/run";
import { type LeftOut, leftOutOf } from "@/lib/plans/follow-up/left-out";
import { findPlan, type Plan } from "@/lib/plans/plan";
import { viewerOf, visiblePlans } from "@/lib/plans/visibility";
import type { Review } from "./schemas";
import { labelOf } from "./view";

/** Names the records of some Steps of a Plan. A reason may quote the App, so it is for those who see all of that Plan. */
export async function describeLeftOut(
  { db, member }: MemberContext,
  source: Plan,
  run: Run,
  leftOut: readonly LeftOut[],
): Promise<Review["left_out"]> {
  const viewer = viewerOf(member, source);
  if (leftOut.length === 0 || !viewer.seesAll) return [];
  const steps = await db.step.findMany({
    where: { planId: source.id, index: { in: leftOut.map(({ index }) => index) } },
    select: { index: true, binding: true, operation: true, targetLabel: true },
  });
  const labels = new Map(steps.map((step) => [step.index, labelOf(viewer, run, step)]));
  return leftOut.map((each) => ({ ...each, target_label: labels.get(each.index) ?? null }));
}

/** How a follow-up stands to the Plans before it. */
export async function followUpViewOf(
  context: MemberContext,
  plan: Plan,
  run: Run,
): Promise<Pick<Review, "left_out" | "after_plan_ids">> {
  const { db, member } = context;
  if (plan.sourcePlanId === null) return { left_out: [], after_plan_ids: [] };
  const source = await findPlan(db, { id: plan.sourcePlanId });
  const ahead = await db.plan.findMany({
    where: { AND: [await visiblePlans(context), { id: { in: plan.afterPlanIds }, endedAt: null }] },
    select: { id: true },
    orderBy: { sourcePlanId: "desc" },
  });
  return {
    left_out: await describeLeftOut(context, source, run, viewerOf(member, plan).seesAll ? leftOutOf(plan) : []),
    after_plan_ids: ahead.map(({ id }) => id),
  };
}
