import type { MemberContext } from "@/lib/access/member";
import { collect } from "@/lib/contract/values";
import { stored } from "@/lib/plans/stored-step";
import { titleOf } from "@/lib/plans/views/title";
import { viewerOf } from "@/lib/plans/visibility";
import type { StepRow } from "@/lib/platform/database/rows";
import { type JsonObject, own } from "@/lib/platform/json";
import { iso, secondsAfter } from "@/lib/platform/time";
import { type Charge, chargesOf } from "./budget";
import { conditionOf } from "./condition";
import { planFactsOf } from "./match-rules";
import { isChanged, type PastPlan, visitPastPlans } from "./past-plans";
import type { Fate, Replay } from "./replay-schemas";
import { assess } from "./requirements";
import type { Rule, RuleDefinition } from "./rule";

const MOST_DISAGREEMENTS = 20;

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

function valuesRead({ when }: Rule, step: StepRow): JsonObject {
  const sources: Record<string, JsonObject | null> = { input: stored.content(step).input, record: stored.record(step) };
  const uses = new Map((when ? conditionOf(when).uses : []).map((use) => [`${use.variable}.${use.field}`, use]));
  return collect(uses.keys(), (name) => {
    const { variable = "", field } = uses.get(name) ?? {};
    return field ? own(own(sources, variable) ?? {}, field) : undefined;
  });
}

function tryPlan(
  context: MemberContext,
  rules: readonly Rule[],
  { plan, run, fate, proposed: steps }: PastPlan,
): Trial {
  const assessment = assess(planFactsOf({ ...plan, revision: 1, overBudget: null }, run, steps), rules, steps);
  const { matches, matched, requirements } = assessment;
  const rejecting = matched.find((rule) => rule.outcome === "reject");
  const outcome = rejecting ? "reject" : requirements.length === 0 ? "approve" : "review";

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

/** What each draft of the rules would have made of agents' past Plans, as they were proposed. */
export async function replayDrafts(
  context: MemberContext,
  drafts: readonly (readonly RuleDefinition[])[],
): Promise<Replay[]> {
  // The question is what the rules would do, whoever comes to stand behind them.
  const author = { ...context.member, permissions: ["*"] };
  const tried = drafts.map((draft) => ({
    rules: draft.map((rule) => ({ ...rule, author, authorId: author.id })),
    trials: [] as Trial[],
  }));
  const olderThan = await visitPastPlans(context, (past) => {
    for (const { rules, trials } of tried) trials.push(tryPlan(context, rules, past));
  });
  return tried.map(({ rules, trials }) => sumUp(rules, trials, olderThan));
}

export async function replayRules(context: MemberContext, draft: readonly RuleDefinition[]): Promise<Replay> {
  return (await replayDrafts(context, [draft]))[0] as Replay;
}
