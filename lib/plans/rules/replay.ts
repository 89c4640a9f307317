import type { MemberContext } from "@/lib/access/member";
import { loadRun, type Run } from "@/lib/bindings/run";
import { dropHidden } from "@/lib/contract/hidden";
import { collect } from "@/lib/contract/values";
import { WITH_CALLER } from "@/lib/plans/plan";
import { resourceOfStep } from "@/lib/plans/step";
import { loadStepsAt } from "@/lib/plans/step-revisions";
import { encode, stored } from "@/lib/plans/stored-step";
import { titleOf } from "@/lib/plans/views/title";
import { readablePlans, viewerOf } from "@/lib/plans/visibility";
import type { Prisma, StepRow } from "@/lib/platform/database/rows";
import { type JsonObject, own } from "@/lib/platform/json";
import { iso, secondsAfter } from "@/lib/platform/time";
import { type Charge, chargesOf } from "./budget";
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
type Outcome = RuleDefinition["outcome"];

/** What the draft makes of one Plan, before budgets. */
interface Trial {
  readonly at: Date;
  readonly fate: Fate;
  readonly outcome: Outcome;
  readonly matched: readonly Rule[];
  /** A rule is here once for each Step. */
  readonly doubted: readonly Rule[];
  readonly charges: readonly Charge[];
  readonly disagreement: Replay["disagreements"][number] | null;
}

const AGAINST: Record<Outcome, Fate[]> = {
  approve: ["rejected", "changed"],
  reject: ["approved", "changed"],
  review: [],
};

function isChanged(step: StepRow): boolean {
  return step.edited || step.status === "excluded";
}

function fateOf({ approval, deadline, decisions, steps }: PastPlan): Fate {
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

function valuesRead({ when }: Rule, step: StepRow): JsonObject {
  const sources: Record<string, JsonObject | null> = { input: stored.content(step).input, record: stored.record(step) };
  const uses = new Map((when ? conditionOf(when).uses : []).map((use) => [`${use.variable}.${use.field}`, use]));
  return collect(uses.keys(), (name) => {
    const { variable = "", field } = uses.get(name) ?? {};
    return field ? own(own(sources, variable) ?? {}, field) : undefined;
  });
}

/** Rules meet what the agent proposed, and not what a reviewer made of it. */
async function tryPlan(context: MemberContext, rules: readonly Rule[], plan: PastPlan): Promise<Trial> {
  const run = await loadRun(context, plan.runId);
  const proposed = plan.revision === 1 ? plan.steps : await loadStepsAt(context.db, plan.id, 1);
  const steps = proposed.map((step) => asProposed(run, step));
  const assessment = assess(planFactsOf({ ...plan, revision: 1, overBudget: null }, run, steps), rules, steps);
  const { matches, matched, requirements } = assessment;
  const rejecting = matched.find((rule) => rule.outcome === "reject");
  const outcome = rejecting ? "reject" : requirements.length === 0 ? "approve" : "review";
  const fate = fateOf(plan);

  function findDisagreement(): Trial["disagreement"] {
    const telling = rejecting
      ? steps.find(({ index }) => matches.get(index)?.rule === rejecting)
      : (steps[plan.steps.findIndex(isChanged)] ?? steps[0]);
    const rule = telling && matches.get(telling.index)?.rule;
    if (!rule) return null;
    const title = titleOf(viewerOf(context.member, plan), run, steps, steps[0]);
    const about = { plan_id: plan.id, title, created_at: iso(plan.createdAt) };
    return { ...about, outcome, fate, rule: rule.name, values: valuesRead(rule, telling) };
  }

  return {
    at: plan.createdAt,
    fate,
    outcome,
    matched,
    doubted: [...matches.values()].flatMap((match) => match.doubted),
    charges: chargesOf(assessment),
    disagreement: AGAINST[outcome].includes(fate) ? findDisagreement() : null,
  };
}

/** The rules whose budget would not have covered each Plan. `trials` is newest first. */
function findShortfalls(trials: readonly Trial[]): Map<Trial, string[]> {
  const shortfalls = new Map<Trial, string[]>();
  const paid: (Charge & { at: Date })[] = [];
  for (const trial of trials.toReversed()) {
    const { at, outcome, fate, charges } = trial;
    const isApproved = outcome === "approve" || (outcome === "review" && fate === "approved");
    if (!isApproved) continue;
    const short = charges.filter(({ rule, budget, steps }) => {
      const since = secondsAfter(at, -budget.per_seconds);
      const recent = paid.filter((earlier) => earlier.rule === rule && earlier.at > since);
      return recent.reduce((sum, earlier) => sum + earlier.steps, steps) > budget.steps;
    });
    if (short.length > 0)
      shortfalls.set(
        trial,
        short.map(({ rule }) => rule),
      );
    else paid.push(...charges.map((charge) => ({ ...charge, at })));
  }
  return shortfalls;
}

function sumUp(rules: readonly Rule[], trials: readonly Trial[], olderThan: Date | null): Replay {
  const shortfalls = findShortfalls(trials);
  const outcomes: Replay["outcomes"] = { approve: {}, review: {}, reject: {} };
  for (const trial of trials) {
    const fates = outcomes[shortfalls.has(trial) ? "review" : trial.outcome];
    fates[trial.fate] = (fates[trial.fate] ?? 0) + 1;
  }
  const doubts = trials.flatMap(({ doubted }) => doubted);
  return {
    plans: trials.length,
    older_than: iso(olderThan),
    outcomes,
    rules: rules.map((rule) => ({
      name: rule.name,
      plans: trials.filter(({ matched }) => matched.includes(rule)).length,
      doubted_steps: doubts.filter((doubted) => doubted === rule).length,
      over_budget: [...shortfalls.values()].filter((names) => names.includes(rule.name)).length,
    })),
    disagreements: trials
      .flatMap((trial) => (shortfalls.has(trial) ? [] : (trial.disagreement ?? [])))
      .slice(0, MOST_DISAGREEMENTS),
  };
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
    ...(await readablePlans(context)),
    origin: "agent",
    approval: { not: "awaiting" },
  };
  const trials: Trial[] = [];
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
      if (last && (trials.length === MOST_PLANS || steps >= MOST_STEPS)) return sumUp(rules, trials, last.createdAt);
      trials.push(await tryPlan(context, rules, plan));
      steps += plan.steps.length;
      last = plan;
    }
    if (plans.length < PLANS_AT_ONCE) return sumUp(rules, trials, null);
  }
}
