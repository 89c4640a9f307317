import type { Member } from "@/lib/access/member";
import { holds } from "@/lib/access/permissions";

/** No role can have either name. */
export const ANY_ROLE = "*";
export const PRINCIPAL = "@principal";

/** Who approves under a rule, in the form that a Plan stores: names of roles, `ANY_ROLE` and `PRINCIPAL`. */
export type ApproverGroup = readonly string[];

export function groupOf(approvers: { roles: string[]; principal?: boolean } | undefined): ApproverGroup {
  if (!approvers) return [ANY_ROLE];
  return [...approvers.roles, ...(approvers.principal ? [PRINCIPAL] : [])].sort();
}

/** The entries that admit a member to a group on any Plan. A role counts only with the right to decide. */
export function entriesOf(member: Member): string[] {
  return holds(member, "approvals.decide") ? [ANY_ROLE, ...member.roles] : [];
}

export function isInGroup(member: Member, { principalId }: { principalId: string }, group: ApproverGroup): boolean {
  if (member.id === principalId && group.includes(PRINCIPAL)) return true;
  return entriesOf(member).some((entry) => group.includes(entry));
}

/** A list in a column cannot hold lists, so there each group is one text. */
export function encodeGroup(group: ApproverGroup): string {
  return group.join(" ");
}

export function parseGroup(text: string): ApproverGroup {
  return text.split(" ");
}
