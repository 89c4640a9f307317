import { matchesAny } from "./pattern";

/** The gateway's own permissions. All others are declared by Contracts. */
export const PERMISSIONS = [
  "agent.data.read",
  "agent.data.write",
  "approvals.decide",
  "plans.read",
  "catalog.read",
  "audit.read",
  "config.apply",
  "members.manage",
  "tokens.issue_for_others",
] as const;
export type Permission = (typeof PERMISSIONS)[number];

export const BUILT_IN_ROLES: ReadonlyMap<string, readonly string[]> = new Map([
  ["owner", ["*"]],
  ["approver", ["approvals.decide", "*.read"]],
  ["developer", ["catalog.read"]],
]);

type Holder = { readonly permissions: readonly string[] };

/** `permission` may be a pattern itself. Only a `*` matches its `*`, so the holder has all that it stands for. */
export function holds(holder: Holder, permission: string): boolean {
  return matchesAny(holder.permissions, permission);
}

export function lacking(holder: Holder, permissions: readonly string[]): string[] {
  return permissions.filter((permission) => !holds(holder, permission));
}

export function holdsAll(holder: Holder, permissions: readonly string[]): boolean {
  return permissions.every((permission) => holds(holder, permission));
}
