import { z } from "zod";
import { invitationStands } from "@/lib/access/invitations";
import { attributesSchema, loadMembers, loadRoles, type MemberContext } from "@/lib/access/member";
import { BUILT_IN_ROLES } from "@/lib/access/permissions";
import { areTokensPaused } from "@/lib/access/sso/requirement";
import { healthOfNames } from "@/lib/admin/health/name-health";
import { stateOf, versionSchema } from "@/lib/apply/versions";
import { troublesSchema } from "@/lib/bindings/trouble";
import type { MemberRow } from "@/lib/platform/database/rows";
import { nameSchema, pageOf } from "@/lib/platform/schemas";
import { containing, names, searchQuery } from "./listing";

export const memberQuerySchema = z.strictObject({ role: nameSchema.optional(), ...searchQuery });

export const memberViewSchema = z.object({
  email: z.string(),
  roles: names,
  customers: names,
  attributes: attributesSchema,
  status: z.enum(["joined", "invited", "not_invited"]).describe('"invited" while an invitation can still be accepted.'),
  single_sign_on_only: z.boolean().describe("They came by single sign-on, and have accepted no invitation."),
  has_invitation: z.boolean().describe("One that can still be accepted."),
  has_password: z.boolean(),
  tokens_paused: z.boolean().describe("By require_single_sign_on, until they sign in."),
  version: versionSchema,
});
export type MemberView = z.output<typeof memberViewSchema>;

export const roleViewSchema = z.object({
  name: z.string(),
  permissions: names,
  built_in: z.boolean(),
  members: z.int().describe("How many hold it."),
  troubles: troublesSchema,
  version: versionSchema,
});
export type RoleView = z.output<typeof roleViewSchema>;

/** The ids of those who could accept an invitation now. */
async function invitedAmong({ db, tenant }: MemberContext, rows: readonly MemberRow[]): Promise<Set<string>> {
  if (tenant.requireSingleSignOn) return new Set();
  const open = await db.invitation.findMany({
    where: { memberId: { in: rows.map(({ id }) => id) }, usedAt: null, expiresAt: { gt: new Date() } },
  });
  const both = await loadMembers(db, { id: { in: open.flatMap(({ inviterId, memberId }) => [inviterId, memberId]) } });
  const byId = new Map(both.map((member) => [member.id, member]));
  const standing = open.filter(({ inviterId, memberId }) => invitationStands(byId.get(inviterId), byId.get(memberId)));
  return new Set(standing.map(({ memberId }) => memberId));
}

export async function listMembers(
  context: MemberContext,
  { role, search, limit, cursor }: z.output<typeof memberQuerySchema>,
): Promise<{ members: MemberView[]; next_cursor: string | null }> {
  const found = await context.db.member.findMany({
    where: {
      removedAt: null,
      email: { gt: cursor },
      AND: { email: containing(search) },
      roles: role ? { has: role } : undefined,
    },
    orderBy: { email: "asc" },
    take: limit + 1,
  });
  const { rows, next_cursor } = pageOf(found, limit, (row) => row.email);
  const invited = await invitedAmong(context, rows);
  const accounts = await context.database.unsafe.account.findMany({
    where: { email: { in: rows.map(({ email }) => email) }, passwordHash: { not: null } },
    select: { email: true },
  });
  const withPassword = new Set(accounts.map(({ email }) => email));
  const members = rows.map((row): MemberView => {
    const { email } = row;
    const waiting = invited.has(row.id) ? "invited" : "not_invited";
    return {
      email,
      ...stateOf.member(row),
      status: row.accountId ? "joined" : waiting,
      single_sign_on_only: row.ssoOnly,
      has_invitation: invited.has(row.id),
      has_password: withPassword.has(email),
      tokens_paused: areTokensPaused(context, row),
    };
  });
  return { members, next_cursor };
}

export async function listRoles(context: MemberContext): Promise<RoleView[]> {
  const { db } = context;
  const held = await db.member.groupBy({ by: ["roles"], where: { removedAt: null }, _count: true });
  const roles = [...(await loadRoles(db))].map(([name, permissions]) => ({
    name,
    ...stateOf.role({ permissions }),
    built_in: BUILT_IN_ROLES.has(name),
    members: held.reduce((sum, { roles, _count }) => sum + (roles.includes(name) ? _count : 0), 0),
  }));
  const healthOf = await healthOfNames(context, { roles });
  return roles.map((role) => ({ ...role, troubles: healthOf("roles", role.name) }));
}
