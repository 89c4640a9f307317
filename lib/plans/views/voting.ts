import { loadMembers, type Member } from "@/lib/access/member";
import type { Plan } from "@/lib/plans/plan";
import { type AppliedRules, appliedRulesOf, type Standing, storedRulesOf } from "@/lib/plans/rules/applied-rules";
import { overBudgetOf } from "@/lib/plans/rules/budget";
import type { PlanFacts } from "@/lib/plans/rules/match-rules";
import { areMet, assess, barToVoting, countsToward } from "@/lib/plans/rules/requirements";
import { loadRules } from "@/lib/plans/rules/rule";
import type { Viewer } from "@/lib/plans/visibility";
import type { StepRow } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import type { Review } from "./schemas";

type Ballot = Pick<Review["viewer"], "may_vote" | "may_reject" | "why_not">;

/** What a Plan's page says of its rules and votes. */
export type Voting = Pick<
  Review,
  "requirements" | "rejecting_rule" | "unchecked_rules" | "needs_confirming" | "over_budget"
> & {
  ruleOfStep: ReadonlyMap<number, string>;
  ballot: Ballot;
};

const CLOSED: Ballot = { may_vote: false, may_reject: false, why_not: null };

function ballotOf(member: Member, { facts, assessment, approvers }: Standing): Ballot {
  const bar = barToVoting(member, facts, assessment);
  const isWaiting = approvers.some(({ id }) => id === member.id) && !areMet(assessment, approvers, facts);
  const why_not = bar ?? (isWaiting ? "You have approved this Plan. It waits for someone else." : null);
  return { may_vote: why_not === null, may_reject: bar === null, why_not };
}

/** For each requirement, the members whose approval would still count. */
async function decidersOf(db: Tables, { facts, assessment, approvers }: Standing): Promise<string[][]> {
  // Someone who has never accepted an invitation cannot sign in to vote.
  const undecided = await loadMembers(db, { accountId: { not: null }, id: { notIn: approvers.map(({ id }) => id) } });
  return assessment.requirements.map((requirement) =>
    undecided.filter((member) => countsToward(requirement, member, facts)).map(({ email }) => email),
  );
}

/** For a Plan that version 0.1.0 decided, the present rules stand in for those of its time only if they are the same. */
async function haveRulesChanged(db: Tables, { decidedAt, createdAt }: Plan): Promise<boolean> {
  const where = { type: "config.changed", at: { gt: decidedAt ?? createdAt }, data: { contains: '"kind":"rules"' } };
  return (await db.auditEvent.count({ where, take: 1 })) > 0;
}

/** By the rules as they are while the Plan is in review, and as they were once that has ended, if its release kept them. */
export async function votingOf(
  db: Tables,
  viewer: Viewer,
  facts: PlanFacts,
  steps: readonly StepRow[],
  approvers: readonly Member[],
): Promise<Voting> {
  const { plan } = facts;
  const standingNow = async (): Promise<Standing> => ({
    facts,
    assessment: assess(facts, await loadRules(db), steps),
    approvers,
  });
  const open = plan.approval === "awaiting" ? await standingNow() : null;
  const ballot = open ? ballotOf(viewer.member, open) : CLOSED;
  // Which rule matches tells of the values to whoever can write its condition.
  if (!viewer.seesAll)
    return {
      ballot,
      ruleOfStep: new Map(),
      requirements: [],
      rejecting_rule: null,
      unchecked_rules: [],
      needs_confirming: false,
      over_budget: null,
    };
  const ended = async (): Promise<AppliedRules> =>
    storedRulesOf(plan) ??
    (plan.erasedAt || (await haveRulesChanged(db, plan))
      ? { rules: [], requirements: [] }
      : appliedRulesOf(await standingNow()));
  const { rules, requirements, unread = [] } = open ? appliedRulesOf(open) : await ended();
  const deciders = open ? await decidersOf(db, open) : [];
  const rejecting = open?.assessment.matched.find((rule) => rule.outcome === "reject");
  return {
    ballot,
    needs_confirming:
      !!open && !rejecting && open.assessment.matches.size > 0 && areMet(open.assessment, approvers, facts),
    ruleOfStep: new Map(rules.flatMap(({ name, steps: indexes }) => indexes.map((index) => [index, name]))),
    requirements: requirements.map((requirement, at) => ({ ...requirement, deciders: deciders[at] ?? [] })),
    rejecting_rule: rejecting?.name ?? null,
    unchecked_rules: unread,
    over_budget: overBudgetOf(plan),
  };
}
