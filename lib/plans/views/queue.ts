import type { MemberContext } from "@/lib/access/member";
import { loadRun, type Run } from "@/lib/bindings/run";
import type { Plan } from "@/lib/plans/plan";
import { resourceOfStep } from "@/lib/plans/step";
import { mayDecide, viewerOf, visiblePlans } from "@/lib/plans/visibility";
import { findPage, type QueueQuery } from "./queue-search";
import type { QueuedPlan } from "./schemas";
import { type FirstStep, headOf, type StepGroup, titleOf } from "./title";
import { countsOf, summaryOf } from "./view";

const MOST_COUNTED = 1000;

export function queuedPlanOf(
  { config, tenant, member }: MemberContext,
  plan: Plan,
  run: Run,
  groups: readonly StepGroup[],
  first: FirstStep | undefined,
  approvedBy: readonly string[],
): QueuedPlan {
  const totals = { create: 0, update: 0, delete: 0, action: 0 };
  for (const { kind, status, _count = 1 } of groups) if (status !== "excluded") totals[kind] += _count;
  return {
    ...summaryOf(config.publicUrl, tenant.slug, member, plan, countsOf(groups)),
    title: titleOf(viewerOf(member, plan), run, groups, first),
    apps: [...new Set(groups.map((group) => resourceOfStep(run, group).binding.app.name))],
    totals,
    origin: plan.origin,
    private: plan.privateTo.length > 0,
    may_decide: mayDecide(member, plan),
    approved_by: [...approvedBy],
  };
}

export async function queuedPlansOf(context: MemberContext, rows: readonly Plan[]): Promise<QueuedPlan[]> {
  const { db } = context;
  const planId = { in: rows.map((plan) => plan.id) };
  const groups = await db.step.groupBy({
    by: ["planId", "binding", "operation", "kind", "status"],
    where: { planId },
    _count: true,
    _min: { index: true },
  });
  const heads = rows.map(({ id }) => {
    const starts = groups
      .filter((group) => group.planId === id)
      .map(({ status, _min }) => ({ status, index: _min.index ?? 0 }));
    return { planId: id, index: headOf(starts.sort((a, b) => a.index - b.index))?.index ?? 0 };
  });
  const select = { planId: true, binding: true, operation: true, targetLabel: true };
  const firsts = await db.step.findMany({ where: { planId, OR: heads }, select });
  const votes = await db.decision.findMany({
    where: { planId, verdict: "approve", rule: "" },
    select: { planId: true, revision: true, member: { select: { email: true } } },
  });
  const plans: QueuedPlan[] = [];
  for (const plan of rows) {
    const own = (row: { planId: string }): boolean => row.planId === plan.id;
    const approvedBy = votes
      .filter((vote) => own(vote) && vote.revision === plan.revision)
      .map(({ member }) => member.email);
    const run = await loadRun(context, plan.runId);
    plans.push(queuedPlanOf(context, plan, run, groups.filter(own), firsts.find(own), approvedBy));
  }
  return plans;
}

export async function listQueue(
  context: MemberContext,
  query: QueueQuery,
): Promise<{ plans: QueuedPlan[]; next_cursor: string | null }> {
  const { rows, next_cursor } = await findPage(context, query);
  return { plans: await queuedPlansOf(context, rows), next_cursor };
}

export async function countQueue(
  context: MemberContext,
): Promise<{ awaiting: number; running: number; attention: number }> {
  const { db } = context;
  const visible = await visiblePlans(context);
  const take = MOST_COUNTED;
  return {
    awaiting: await db.plan.count({ where: { ...visible, approval: "awaiting" }, take }),
    running: await db.plan.count({ where: { ...visible, dueAt: { not: null } }, take }),
    attention: await db.step.count({ where: { attention: true, plan: visible }, take }),
  };
}
