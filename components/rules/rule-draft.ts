import type { RuleDefinition } from "@/lib/plans/rules/rule";

export const UNITS = { days: 86_400, hours: 3600, minutes: 60, seconds: 1 };

/** A rule as its form holds it. */
export type RuleDraft = {
  name: string;
  connections: string[];
  operations: string[];
  when: string;
  outcome: RuleDefinition["outcome"];
  approvals: string;
  roles: string[];
  excludePrincipal: boolean;
  expiresAfter: string;
  /** In seconds. */
  unit: string;
};

export function draftOf(rule: Partial<RuleDefinition>): RuleDraft {
  const seconds = rule.expires_after_seconds;
  const unit = Object.values(UNITS).find((each) => (seconds ?? 0) % each === 0) ?? 1;
  return {
    name: rule.name ?? "",
    connections: rule.connections ?? [],
    operations: rule.operations ?? [],
    when: rule.when ?? "",
    outcome: rule.outcome ?? "review",
    approvals: String(rule.approvals ?? ""),
    roles: rule.approvers?.roles ?? [],
    excludePrincipal: rule.exclude_principal ?? false,
    expiresAfter: seconds ? String(seconds / unit) : "",
    unit: String(unit),
  };
}

/** Whether it is valid is for the server to say. Keys that are undefined are not sent. */
export function ruleOf(draft: RuleDraft): RuleDefinition {
  const listed = (names: string[]): string[] | undefined => (names.length > 0 ? names : undefined);
  const roles = listed(draft.roles);
  const review = {
    approvals: draft.approvals ? Number(draft.approvals) : undefined,
    approvers: roles && { roles },
    exclude_principal: draft.excludePrincipal || undefined,
  };
  return {
    name: draft.name.trim(),
    connections: listed(draft.connections),
    operations: listed(draft.operations),
    when: draft.when.trim() ? draft.when : undefined,
    outcome: draft.outcome,
    ...(draft.outcome === "review" && review),
    expires_after_seconds: draft.expiresAfter ? Math.round(Number(draft.expiresAfter) * Number(draft.unit)) : undefined,
  };
}
