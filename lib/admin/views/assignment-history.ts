import { z } from "zod";
import { Scope } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { nameSchema, pageOf, text, timeSchema } from "@/lib/platform/schemas";
import { iso } from "@/lib/platform/time";
import { numberedQuery } from "./listing";

export const historyQuerySchema = z.strictObject({
  key: nameSchema,
  scope: z.enum(Scope),
  owner: text(254).default(""),
  ...numberedQuery,
});

export const assignmentRevisionSchema = z.object({
  revision: z.int(),
  connection: z.string(),
  created_by: z.string(),
  created_at: timeSchema,
  revoked_at: timeSchema.nullable(),
});
export type AssignmentRevision = z.output<typeof assignmentRevisionSchema>;

export async function listAssignmentRevisions(
  db: Tables,
  { limit, cursor, ...slot }: z.output<typeof historyQuerySchema>,
): Promise<{ revisions: AssignmentRevision[]; next_cursor: string | null }> {
  const found = await db.assignment.findMany({
    where: { ...slot, revision: { lt: cursor } },
    include: { connection: true },
    orderBy: { revision: "desc" },
    take: limit + 1,
  });
  const { rows, next_cursor } = pageOf(found, limit, (row) => String(row.revision));
  const revisions = rows.map((row) => ({
    revision: row.revision,
    connection: row.connection.name,
    created_by: row.createdBy,
    created_at: iso(row.createdAt),
    revoked_at: iso(row.revokedAt),
  }));
  return { revisions, next_cursor };
}
