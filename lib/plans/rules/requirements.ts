import { loadMembers, type Member, servesWorkOf } from "@/lib/access/member";
import { groupOf, isInGroup } from "@/lib/plans/approver-group";
import type { Plan } from "@/lib/plans/plan";
import { barToDeciding, viewerOf } from "@/lib/plans/visibility";
import type { StepRow } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { matchRules, type PlanFacts, type RuleMatch } from "./match-rules";
import type { Rule } from "./rule";

/** Votes that a Plan needs. `rule` is null for the one that holds where no rule says otherwise. */
export type Requirement = { readonly rule: Rule | null; readonly approvals: number };

export const ONE_APPROVAL: Requirement = { rule: null, approvals: 1 };

/** A rule approves only what an agent proposed, as it proposed it, and never what a budget once failed to cover. */
export function takesStandingApproval({ origin, revision, overBudget }: Plan): boolean {
  return origin === "agent" && revision === 1 && overBudget === null;
}

/** Null where a standing approval is enough. */
export function requirementOf(plan: Plan, { rule }: RuleMatch): Requirement | null {
  if (rule?.outcome === "review") return { rule, approvals: rule.approvals ?? 1 };
  if (rule?.outcome === "approve" && takesStandingApproval(plan)) return null;
  return rule?.approvers ? { rule, approvals: 1 } : ONE_APPROVAL;
}

export function countsToward({ rule }: Requirement, member: Member, { plan }: PlanFacts): boolean {
  if (rule?.exclude_principal && member.id === plan.principalId) return false;
  return (
    isInGroup(member, plan, groupOf(rule?.approvers)) && servesWorkOf(member, plan) && viewerOf(member, plan).seesAll
  );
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
  /** The rules that make it private. An excluded Step counts, since its values are still shown. */
  readonly privateUnder: readonly Rule[];
}

export function requirementsOf(plan: Plan, matches: Assessment["matches"]): Requirement[] {
  const needed = [...matches.values()].flatMap((match) => requirementOf(plan, match) ?? []);
  return [...new Map(needed.map((requirement) => [requirement.rule, requirement])).values()];
}

export function assess(facts: PlanFacts, rules: readonly Rule[], steps: readonly StepRow[]): Assessment {
  const all = steps.map((step) => ({ step, match: matchRules(facts, rules, step) }));
  const matches = new Map(all.flatMap(({ step, match }) => (step.status === "excluded" ? [] : [[step.index, match]])));
  return {
    matches,
    matched: [...new Set([...matches.values()].flatMap(({ rule }) => rule ?? []))],
    requirements: requirementsOf(facts.plan, matches),
    privateUnder: [...new Set(all.flatMap(({ match }) => match.privateUnder))],
  };
}

export function areMet({ requirements }: Assessment, approvers: readonly Member[], facts: PlanFacts): boolean {
  return requirements.every((requirement) => isMet(requirement, approvers, facts));
}

function describeVoters({ approvers, exclude_principal }: Rule, isPrincipal: boolean): string {
  if (exclude_principal && isPrincipal) return "someone other than its principal";
  const roles = approvers?.roles.length ? [`a member with the role ${approvers.roles.join(" or ")}`] : [];
  return [...(approvers?.principal ? ["its principal"] : []), ...roles].join(", or by ");
}

/** Why a member may not vote on a Plan, or null if they may. */
export function barToVoting(member: Member, facts: PlanFacts, { requirements }: Assessment): string | null {
  const bar = barToDeciding(member, facts.plan);
  if (bar || requirements.some((requirement) => countsToward(requirement, member, facts))) return bar;
  const rule = requirements[0]?.rule;
  if (!rule) return null;
  const who = describeVoters(rule, member.id === facts.plan.principalId);
  return `Under the rule "${rule.name}", this Plan must be decided by ${who}.`;
}
