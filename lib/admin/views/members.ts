import { z } from "zod";
import { attributesSchema, loadRoles } from "@/lib/access/member";
import { BUILT_IN_ROLES } from "@/lib/access/permissions";
import { stateOf, versionSchema } from "@/lib/apply/versions";
import type { Tables } from "@/lib/platform/database/tenant";
import { nameSchema, pageOf } from "@/lib/platform/schemas";
import { containing, names, searchQuery } from "./listing";

export const memberQuerySchema = z.strictObject({ role: nameSchema.optional(), ...searchQuery });

export const memberViewSchema = z.object({
  email: z.string(),
  roles: names,
  customers: names,
  attributes: attributesSchema,
  status: z.enum(["joined", "invited", "not_invited"]).describe('"invited" while an invitation can still be accepted.'),
  version: versionSchema,
});
export type MemberView = z.output<typeof memberViewSchema>;

export const roleViewSchema = z.object({
  name: z.string(),
  permissions: names,
  built_in: z.boolean(),
  members: z.int().describe("How many hold it."),
  version: versionSchema,
});
export type RoleView = z.output<typeof roleViewSchema>;

export async function listMembers(
  db: Tables,
  { role, search, limit, cursor }: z.output<typeof memberQuerySchema>,
): Promise<{ members: MemberView[]; next_cursor: string | null }> {
  const found = await db.member.findMany({
    where: {
      removedAt: null,
      email: { gt: cursor },
      AND: { email: containing(search) },
      roles: role ? { has: role } : undefined,
    },
    include: { invitations: { where: { usedAt: null, expiresAt: { gt: new Date() } } } },
    orderBy: { email: "asc" },
    take: limit + 1,
  });
  const { rows, next_cursor } = pageOf(found, limit, (row) => row.email);
  const members = rows.map((row): MemberView => {
    const waiting = row.invitations.length > 0 ? "invited" : "not_invited";
    return { email: row.email, ...stateOf.member(row), status: row.accountId ? "joined" : waiting };
  });
  return { members, next_cursor };
}

export async function listRoles(db: Tables): Promise<RoleView[]> {
  const held = await db.member.groupBy({ by: ["roles"], where: { removedAt: null }, _count: true });
  return [...(await loadRoles(db))].map(([name, permissions]) => ({
    name,
    ...stateOf.role({ permissions }),
    built_in: BUILT_IN_ROLES.has(name),
    members: held.reduce((sum, { roles, _count }) => sum + (roles.includes(name) ? _count : 0), 0),
  }));
}
