import type { MemberContext } from "@/lib/access/member";
import { loadRun, type Run } from "@/lib/bindings/run";
import { dropHidden } from "@/lib/contract/hidden";
import { collect } from "@/lib/contract/values";
import { WITH_CALLER } from "@/lib/plans/plan";
import { resourceOfStep } from "@/lib/plans/step";
import { encode, stored } from "@/lib/plans/stored-step";
import { titleOf } from "@/lib/plans/views/title";
import { readablePlans, visiblePlans } from "@/lib/plans/visibility";
import type { Prisma, StepRow } from "@/lib/platform/database/rows";
import { type JsonObject, own } from "@/lib/platform/json";
import { iso } from "@/lib/platform/time";
import { conditionOf } from "./condition";
import { planFactsOf } from "./match-rules";
import type { Fate, Replay } from "./replay-schemas";
import { assess } from "./requirements";
import type { Rule, RuleDefinition } from "./rule";

const MOST_PLANS = 1000;
const MOST_STEPS = 20_000;
const PLANS_AT_ONCE = 20;
const MOST_DISAGREEMENTS = 20;

const WITH_HISTORY = { ...WITH_CALLER, decisions: true, steps: { orderBy: { index: "asc" } } } as const;
type PastPlan = Prisma.PlanGetPayload<{ include: typeof WITH_HISTORY }>;

function fateOf({ approval, deadline, decisions, steps }: PastPlan): Fate {
  const byPeople = (verdict: string): boolean => decisions.some((vote) => vote.verdict === verdict && !vote.rule);
  if (approval === "rejected") return byPeople("reject") ? "rejected" : "rejected_by_rule";
  // Only approval sets a deadline, and a Plan may have been cancelled after it.
  if (deadline === null) return "dropped";
  if (!byPeople("approve")) return "approved_by_rule";
  return steps.some((step) => step.edited || step.status === "excluded") ? "changed" : "approved";
}

/** With its exclusion undone, and without fields that have been hidden since, which a condition could spell out. */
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

function valuesRead({ when }: Rule, step: StepRow): JsonObject {
  const sources: Record<string, JsonObject | null> = { input: stored.content(step).input, record: stored.record(step) };
  const uses = new Map((when ? conditionOf(when).uses : []).map((use) => [`${use.variable}.${use.field}`, use]));
  return collect(uses.keys(), (name) => {
    const { variable = "", field } = uses.get(name) ?? {};
    return field ? own(own(sources, variable) ?? {}, field) : undefined;
  });
}

function replayPlan(context: MemberContext, rules: readonly Rule[], plan: PastPlan, run: Run, replay: Replay): void {
  const steps = plan.steps.map((step) => asProposed(run, step));
  const { matches, matched, requirements } = assess(planFactsOf({ ...plan, revision: 1 }, run, steps), rules, steps);
  const rejecting = matched.find((rule) => rule.outcome === "reject");
  const outcome = rejecting ? "reject" : requirements.length === 0 ? "approve" : "review";
  const fate = fateOf(plan);
  replay.plans++;
  replay.outcomes[outcome][fate] = (replay.outcomes[outcome][fate] ?? 0) + 1;
  const doubts = [...matches.values()].flatMap((match) => match.doubted);
  for (const counts of replay.rules) {
    if (matched.some((rule) => rule.name === counts.name)) counts.plans++;
    counts.doubted_steps += doubts.filter((rule) => rule.name === counts.name).length;
  }

  const against: Record<typeof outcome, Fate[]> = {
    approve: ["rejected", "changed"],
    reject: ["approved", "changed"],
    review: [],
  };
  if (!against[outcome].includes(fate) || replay.disagreements.length === MOST_DISAGREEMENTS) return;
  const telling = rejecting
    ? steps.find(({ index }) => matches.get(index)?.rule === rejecting)
    : (steps[plan.steps.findIndex((step) => step.edited || step.status === "excluded")] ?? steps[0]);
  const rule = telling && matches.get(telling.index)?.rule;
  if (!rule) return;
  const title = titleOf(context.member, run, steps, steps[0]);
  const about = { plan_id: plan.id, title, created_at: iso(plan.createdAt) };
  replay.disagreements.push({ ...about, outcome, fate, rule: rule.name, values: valuesRead(rule, telling) });
}

/**
 * What a draft of the rules would have made of agents' past Plans. Even a count would give a value away to someone who
 * writes the condition, so a Plan whose values the member may not read takes no part at all.
 */
export async function replayRules(context: MemberContext, draft: readonly RuleDefinition[]): Promise<Replay> {
  const { db, member } = context;
  // The question is what the rules would do, whoever comes to stand behind them.
  const author = { ...member, permissions: ["*"] };
  const rules = draft.map((rule) => ({ ...rule, author, authorId: author.id }));
  const where: Prisma.PlanWhereInput = {
    AND: [await visiblePlans(context), await readablePlans(context)],
    origin: "agent",
    approval: { not: "awaiting" },
  };
  const replay: Replay = {
    plans: 0,
    older_than: null,
    outcomes: { approve: {}, review: {}, reject: {} },
    rules: rules.map(({ name }) => ({ name, plans: 0, doubted_steps: 0 })),
    disagreements: [],
  };
  let steps = 0;
  let last: PastPlan | undefined;
  for (;;) {
    const plans = await db.plan.findMany({
      where: { ...where, id: { lt: last?.id } },
      include: WITH_HISTORY,
      orderBy: { id: "desc" },
      take: PLANS_AT_ONCE,
    });
    for (const plan of plans) {
      if (last && (replay.plans === MOST_PLANS || steps >= MOST_STEPS))
        return { ...replay, older_than: iso(last.createdAt) };
      replayPlan(context, rules, plan, await loadRun(context, plan.runId), replay);
      steps += plan.steps.length;
      last = plan;
    }
    if (plans.length < PLANS_AT_ONCE) return replay;
  }
}
