import { z } from "zod";
import { loadDeployed } from "@/lib/apply/deployed";
import { unique } from "@/lib/contract/values";
import { type Prisma, Scope } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { names } from "./listing";

export const assignmentKeySchema = z.object({
  scope: z.enum(Scope),
  key: z.string(),
  app: z.string().nullable().describe("The App that agents expect under it. Null if no agent uses it."),
  agents: names,
  owners: z.int(),
  unassigned: z.int().describe("How many of the owners have no Assignment for it."),
});
export type AssignmentKey = z.output<typeof assignmentKeySchema>;

/** The Assignments through which a Run can reach a Connection. */
export const STANDING = {
  current: true,
  revokedAt: null,
  connection: { removedAt: null },
} satisfies Prisma.AssignmentWhereInput;

/** Every key that a manifest declares or an Assignment uses. */
export async function listAssignmentKeys(db: Tables): Promise<AssignmentKey[]> {
  const declared = (await loadDeployed(db)).flatMap(({ name, manifest }) =>
    Object.values(manifest.bindings).map((binding) => ({ ...binding, agent: name })),
  );
  const assigned = await db.assignment.groupBy({ by: ["scope", "key"], where: STANDING, _count: true });
  const where = { removedAt: null };
  const owners = {
    tenant: 1,
    customer: await db.customer.count({ where }),
    principal: await db.member.count({ where }),
  };
  return Object.values(Scope).flatMap((scope) => {
    const keys = [...declared, ...assigned].flatMap((each) => (each.scope === scope && each.key) || []);
    return unique(keys)
      .sort()
      .map((key) => {
        const isThis = (each: { scope?: Scope; key?: string }): boolean => each.scope === scope && each.key === key;
        const users = declared.filter(isThis);
        return {
          scope,
          key,
          app: users[0]?.app ?? null,
          agents: unique(users.map(({ agent }) => agent)),
          owners: owners[scope],
          unassigned: owners[scope] - (assigned.find(isThis)?._count ?? 0),
        };
      });
  });
}
