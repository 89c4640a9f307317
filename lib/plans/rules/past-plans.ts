import type { MemberContext } from "@/lib/access/member";
import { loadRun, type Run } from "@/lib/bindings/run";
import { dropHidden } from "@/lib/contract/hidden";
import { areLarge } from "@/lib/plans/large-plans";
import { WITH_CALLER } from "@/lib/plans/plan";
import { resourceOfStep } from "@/lib/plans/step";
import { loadStepsAt } from "@/lib/plans/step-revisions";
import { encode, stored } from "@/lib/plans/stored-step";
import { readablePlans } from "@/lib/plans/visibility";
import type { Prisma, StepRow } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import type { Fate } from "./replay-schemas";

const MOST_PLANS = 1000;
const MOST_STEPS = 20_000;
const PLANS_AT_ONCE = 20;

const WITH_HISTORY = { ...WITH_CALLER, decisions: true, steps: { orderBy: { index: "asc" } } } as const;
type PlanWithHistory = Prisma.PlanGetPayload<{ include: typeof WITH_HISTORY }>;

export interface PastPlan {
  readonly plan: PlanWithHistory;
  readonly run: Run;
  readonly fate: Fate;
  /** What the agent proposed, and not what a reviewer made of it. */
  readonly proposed: readonly StepRow[];
}

export function isChanged(step: StepRow): boolean {
  return step.edited || step.status === "excluded";
}

function fateOf({ approval, deadline, decisions, steps }: PlanWithHistory): Fate {
  const byPeople = (verdict: string): boolean => decisions.some((vote) => vote.verdict === verdict && !vote.rule);
  if (approval === "rejected") return byPeople("reject") ? "rejected" : "rejected_by_rule";
  // Only approval sets a deadline, and a Plan may have been cancelled after it.
  if (deadline === null) return "dropped";
  if (!byPeople("approve")) return "approved_by_rule";
  return steps.some(isChanged) ? "changed" : "approved";
}

/** Not yet run, and without fields that have been hidden since, which a condition could spell out. */
function asProposed(run: Run, step: StepRow): StepRow {
  const { hidden, dropped } = resourceOfStep(run, step).resource;
  const content = stored.content(step);
  return {
    ...step,
    status: "pending",
    content: encode({ ...content, input: dropHidden(hidden, content.input) }),
    record: step.record && encode(dropHidden(dropped, stored.record(step))),
  };
}

/** The next Plans with their Steps: one at a time where a page of them would be large. */
async function nextPlans(db: Tables, where: Prisma.PlanWhereInput): Promise<PlanWithHistory[]> {
  const orderBy = { id: "desc" } as const;
  const ids = (await db.plan.findMany({ where, select: { id: true }, orderBy, take: PLANS_AT_ONCE })).map(
    ({ id }) => id,
  );
  if (ids.length === 0) return [];
  const id = { in: (await areLarge(db, ids)) ? ids.slice(0, 1) : ids };
  return db.plan.findMany({ where: { id }, include: WITH_HISTORY, orderBy });
}

/**
 * Visits agents' decided Plans, newest first. Even a count would give a value away to someone who writes a condition,
 * so a Plan whose values the member may not read takes no part. If it stops at its limit, it gives how far back it got.
 */
export async function visitPastPlans(context: MemberContext, visit: (past: PastPlan) => void): Promise<Date | null> {
  const { db } = context;
  const where: Prisma.PlanWhereInput = {
    ...(await readablePlans(context)),
    origin: "agent",
    erasedAt: null,
    approval: { not: "awaiting" },
  };
  let [visited, steps] = [0, 0];
  let last: PlanWithHistory | undefined;
  for (;;) {
    const plans = await nextPlans(db, { ...where, id: { lt: last?.id } });
    if (plans.length === 0) return null;
    for (const plan of plans) {
      if (last && (visited === MOST_PLANS || steps >= MOST_STEPS)) return last.createdAt;
      const run = await loadRun(context, plan.runId);
      const first = plan.revision === 1 ? plan.steps : await loadStepsAt(db, plan.id, 1);
      visit({ plan, run, fate: fateOf(plan), proposed: first.map((step) => asProposed(run, step)) });
      [visited, steps, last] = [visited + 1, steps + plan.steps.length, plan];
    }
  }
}
