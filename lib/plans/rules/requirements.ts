import { loadMembers, type Member } from "@/lib/access/member";
import type { Plan } from "@/lib/plans/plan";
import type { StepRow } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { matchRules, mayDecide, type PlanFacts, type RuleMatch } from "./match-rules";
import type { Rule } from "./rule";

/** Votes that a Plan needs. `rule` is null for the one that holds where no rule says otherwise. */
export type Requirement = { readonly rule: Rule | null; readonly approvals: number };

/** Null where a standing approval is enough. */
export function requirementOf(plan: Plan, { rule }: RuleMatch): Requirement | null {
  if (rule?.outcome === "review") return { rule, approvals: rule.approvals ?? 1 };
  const isAgentsOwn = plan.origin === "agent" && plan.revision === 1;
  return rule?.outcome === "approve" && isAgentsOwn ? null : { rule: null, approvals: 1 };
}

export function countsToward({ rule }: Requirement, member: Member, facts: PlanFacts): boolean {
  if (rule?.exclude_principal && member.id === facts.plan.principalId) return false;
  if (rule?.approvers && !rule.approvers.roles.some((role) => member.roles.includes(role))) return false;
  return mayDecide(member, facts);
}

export function votesFor(requirement: Requirement, approvers: readonly Member[], facts: PlanFacts): number {
  return approvers.filter((member) => countsToward(requirement, member, facts)).length;
}

export function isMet(requirement: Requirement, approvers: readonly Member[], facts: PlanFacts): boolean {
  return votesFor(requirement, approvers, facts) >= requirement.approvals;
}

/** The members who approved this revision, with the rights that they have now. */
export function loadApprovers(db: Tables, plan: Plan): Promise<Member[]> {
  return loadMembers(db, {
    decisions: { some: { planId: plan.id, revision: plan.revision, verdict: "approve", rule: "" } },
  });
}

/** What the rules make of a whole Plan. */
export interface Assessment {
  /** By Step index. Excluded Steps have none. */
  readonly matches: ReadonlyMap<number, RuleMatch>;
  /** Each rule that matched a Step, once. */
  readonly matched: readonly Rule[];
  readonly requirements: readonly Requirement[];
}

export function assess(facts: PlanFacts, rules: readonly Rule[], steps: readonly StepRow[]): Assessment {
  const included = steps.filter((step) => step.status !== "excluded");
  const matches = new Map(included.map((step) => [step.index, matchRules(facts, rules, step)]));
  const needed = [...matches.values()].flatMap((match) => requirementOf(facts.plan, match) ?? []);
  return {
    matches,
    matched: [...new Set([...matches.values()].flatMap(({ rule }) => rule ?? []))],
    requirements: [...new Map(needed.map((requirement) => [requirement.rule, requirement])).values()],
  };
}

export function areMet({ requirements }: Assessment, approvers: readonly Member[], facts: PlanFacts): boolean {
  return requirements.every((requirement) => isMet(requirement, approvers, facts));
}

/** Why a member may not vote on a Plan, or null if they may. */
export function barToVoting(member: Member, facts: PlanFacts, { requirements }: Assessment): string | null {
  if (!mayDecide(member, facts)) {
    return `Deciding this Plan needs ${["approvals.decide", ...facts.readPermissions].join(", ")}. Ask an owner for a role that holds them.`;
  }
  const [first] = requirements;
  if (!first || requirements.some((requirement) => countsToward(requirement, member, facts))) return null;
  const isPrincipal = first.rule?.exclude_principal && member.id === facts.plan.principalId;
  const who = isPrincipal
    ? "someone other than its principal"
    : `a member with the role ${first.rule?.approvers?.roles.join(" or ")}`;
  return `Under the rule "${first.rule?.name}", this Plan must be decided by ${who}.`;
}
