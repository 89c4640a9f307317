import { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import { healthOfAssignments } from "@/lib/admin/health/assignment-health";
import { widestCallers } from "@/lib/admin/health/reach";
import { stateOf, versionSchema } from "@/lib/apply/versions";
import { assignmentPage, type Trouble, troublesSchema } from "@/lib/bindings/trouble";
import { type ConnectionRow, Scope } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { nameSchema, pageOf } from "@/lib/platform/schemas";
import { STANDING } from "./assignment-keys";
import { customersLike } from "./customers";
import { containing, searchQuery } from "./listing";

export const ownerQuerySchema = z.strictObject({
  scope: z.enum(Scope),
  unassigned: nameSchema.optional().describe("A key. Only the owners who have no Assignment for it."),
  ...searchQuery,
});
type OwnerQuery = z.output<typeof ownerQuerySchema>;

const assignmentSchema = z.object({
  key: z.string(),
  connection: z.string(),
  app: z.string(),
  state: z.enum(["active", "revoked", "connection_removed", "connection_disabled", "needs_authorization"]),
  version: versionSchema.nullable(),
  troubles: troublesSchema,
});
export type AssignmentView = z.output<typeof assignmentSchema>;

export const ownerViewSchema = z.object({
  owner: z.string().describe("A customer's key, a member's email, or empty for the tenant."),
  name: z.string().nullable().describe("A customer's name."),
  assignments: z.array(assignmentSchema),
});
export type OwnerView = z.output<typeof ownerViewSchema>;
type Owner = Omit<OwnerView, "assignments">;

async function loadOwners(db: Tables, query: OwnerQuery, take?: number): Promise<Owner[]> {
  switch (query.scope) {
    case "tenant":
      return [{ owner: "", name: null }];
    case "customer": {
      const select = { key: true, name: true } as const;
      const rows = await db.customer.findMany({ where: customersLike(query), select, orderBy: { key: "asc" }, take });
      return rows.map(({ key, name }) => ({ owner: key, name }));
    }
    case "principal": {
      const where = { removedAt: null, email: { gt: query.cursor }, AND: { email: containing(query.search) } };
      const rows = await db.member.findMany({ where, select: { email: true }, orderBy: { email: "asc" }, take });
      return rows.map(({ email }) => ({ owner: email, name: null }));
    }
  }
}

/** Two plain reads, which stay linear whatever the planner knows. The embedded database gathers no statistics. */
async function loadUnassigned(db: Tables, query: OwnerQuery): Promise<Owner[]> {
  const where = { ...STANDING, scope: query.scope, key: query.unassigned };
  const assigned = new Set((await db.assignment.findMany({ where, select: { owner: true } })).map((row) => row.owner));
  return (await loadOwners(db, query)).filter(({ owner }) => !assigned.has(owner));
}

function standingOf(revokedAt: Date | null, connection: ConnectionRow): AssignmentView["state"] {
  // Removing a Connection revokes its Assignments at the same moment.
  if (connection.removedAt && !(revokedAt && revokedAt < connection.removedAt)) return "connection_removed";
  if (revokedAt) return "revoked";
  if (connection.disabled) return "connection_disabled";
  return connection.needsAuthorization ? "needs_authorization" : "active";
}

function revoked(slot: { scope: Scope; owner: string }): Trouble {
  const detail = "The Assignment was revoked, so calls that need it are refused.";
  return { code: "unassigned", detail, page: assignmentPage(slot) };
}

/** The owners of one scope, each with the newest revision of their Assignments. */
export async function listOwners(
  context: MemberContext,
  query: OwnerQuery,
): Promise<{ owners: OwnerView[]; next_cursor: string | null }> {
  const { db } = context;
  const found = await (query.unassigned ? loadUnassigned(db, query) : loadOwners(db, query, query.limit + 1));
  const { rows, next_cursor } = pageOf(found, query.limit, ({ owner }) => owner);
  const assignments = await db.assignment.findMany({
    where: { scope: query.scope, owner: { in: rows.map(({ owner }) => owner) }, current: true },
    include: { connection: { include: { app: true } } },
    orderBy: { key: "asc" },
  });
  const standing = assignments.filter(({ revokedAt }) => revokedAt === null);
  const health = await healthOfAssignments(context, standing, await widestCallers(context));
  const owners = rows.map((row) => ({
    ...row,
    assignments: assignments
      .filter(({ owner }) => owner === row.owner)
      .map(({ id, key, revokedAt, connection }) => ({
        key,
        connection: connection.name,
        app: connection.app.key,
        state: standingOf(revokedAt, connection),
        version: revokedAt ? null : stateOf.assignment({ connection }).version,
        troubles: health.get(id) ?? [revoked({ scope: query.scope, owner: row.owner })],
      })),
  }));
  return { owners, next_cursor };
}
