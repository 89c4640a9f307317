import type { RuleDefinition } from "@/lib/plans/rules/rule";

export const UNITS = { days: 86_400, hours: 3600, minutes: 60, seconds: 1 };

/** A length of time as it is typed. `unit` is in seconds. */
export type Duration = { amount: string; unit: string };

/** A rule as its form holds it. */
export type RuleDraft = {
  name: string;
  connections: string[];
  operations: string[];
  when: string;
  outcome: RuleDefinition["outcome"];
  approvals: string;
  roles: string[];
  principal: boolean;
  excludePrincipal: boolean;
  isPrivate: boolean;
  expiresAfter: Duration;
  budgetSteps: string;
  budgetTime: Duration;
};

const PROPOSED_BUDGET = { steps: 100, per_seconds: UNITS.days };

function durationOf(seconds: number | undefined): Duration {
  const unit = Object.values(UNITS).find((each) => (seconds ?? 0) % each === 0) ?? 1;
  return { amount: seconds ? String(seconds / unit) : "", unit: String(unit) };
}

function secondsOf({ amount, unit }: Duration): number {
  return Math.round(Number(amount) * Number(unit));
}

export function draftOf(rule: Partial<RuleDefinition>): RuleDraft {
  // A rule that already approves without a budget does not gain one by being opened.
  const budget = rule.outcome === "approve" ? rule.budget : PROPOSED_BUDGET;
  return {
    name: rule.name ?? "",
    connections: rule.connections ?? [],
    operations: rule.operations ?? [],
    when: rule.when ?? "",
    outcome: rule.outcome ?? "review",
    approvals: String(rule.approvals ?? ""),
    roles: rule.approvers?.roles ?? [],
    principal: rule.approvers?.principal ?? false,
    excludePrincipal: rule.exclude_principal ?? false,
    isPrivate: rule.private ?? false,
    expiresAfter: durationOf(rule.expires_after_seconds),
    budgetSteps: String(budget?.steps ?? ""),
    budgetTime: durationOf((budget ?? PROPOSED_BUDGET).per_seconds),
  };
}

/** A rule that needs no vote still has approvers if it is private: they are who sees its Plans. */
export function hasApprovers({ outcome, isPrivate }: RuleDraft): boolean {
  return outcome === "review" || isPrivate;
}

/** Whether it is valid is for the server to say. Keys that are undefined are not sent. */
export function ruleOf(draft: RuleDraft): RuleDefinition {
  const listed = (names: string[]): string[] | undefined => (names.length > 0 ? names : undefined);
  const approvers = { roles: draft.roles, principal: draft.principal || undefined };
  const review = {
    approvals: draft.approvals ? Number(draft.approvals) : undefined,
    exclude_principal: draft.excludePrincipal || undefined,
  };
  const budget = { steps: Number(draft.budgetSteps), per_seconds: secondsOf(draft.budgetTime) };
  return {
    name: draft.name.trim(),
    connections: listed(draft.connections),
    operations: listed(draft.operations),
    when: draft.when.trim() ? draft.when : undefined,
    outcome: draft.outcome,
    ...(draft.outcome === "review" && review),
    approvers: hasApprovers(draft) && (approvers.roles.length > 0 || approvers.principal) ? approvers : undefined,
    budget: draft.outcome === "approve" && draft.budgetSteps ? budget : undefined,
    private: draft.isPrivate || undefined,
    expires_after_seconds: draft.expiresAfter.amount ? secondsOf(draft.expiresAfter) : undefined,
  };
}
