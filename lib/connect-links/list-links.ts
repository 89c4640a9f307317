import { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import { recordEvent } from "@/lib/audit/record-event";
import { type Prisma, Scope } from "@/lib/platform/database/rows";
import { Problem } from "@/lib/platform/errors";
import { idPageQuery, nameSchema, pageOf, text, timeSchema } from "@/lib/platform/schemas";
import { type LinkRow, standingOf } from "./open-link";

export const linkQuerySchema = z.strictObject({
  ...idPageQuery,
  connection: nameSchema.optional(),
  key: nameSchema.optional(),
  scope: z.enum(Scope).optional(),
  owner: text(254).optional(),
});

export const linkPageSchema = z.object({
  links: z.array(
    z.object({
      id: z.string(),
      connection: z.string(),
      assignment: z.object({ key: z.string(), scope: z.enum(Scope), owner: z.string().nullable() }).nullable(),
      created_by: z.string(),
      expires_at: timeSchema,
    }),
  ),
  next_cursor: z.string().nullable(),
});
export type LinkPage = z.output<typeof linkPageSchema>;

function withinReach({ id, customers }: MemberContext["member"]): Prisma.ConnectLinkWhereInput {
  return customers.length === 0
    ? {}
    : { OR: [{ creatorId: id }, { scope: "customer", owner: { in: [...customers] } }] };
}

/** Those that would work if they were used now. */
export async function listLinks(
  context: MemberContext,
  { limit, cursor, ...filters }: z.output<typeof linkQuerySchema>,
): Promise<LinkPage> {
  const where = { ...filters, ...withinReach(context.member), id: { lt: cursor }, expiresAt: { gt: new Date() } };
  const found: LinkRow[] = [];
  for (const row of await context.db.connectLink.findMany({ where, orderBy: { id: "desc" }, include: { app: true } })) {
    if (found.length > limit) break;
    if (await standingOf(context, row)) found.push(row);
  }
  const { rows, next_cursor } = pageOf(found, limit, ({ id }) => id);
  const links = rows.map(({ id, connection, key, scope, owner, createdBy, expiresAt }) => ({
    id,
    connection,
    assignment: key && scope ? { key, scope, owner: owner || null } : null,
    created_by: createdBy,
    expires_at: expiresAt.toISOString(),
  }));
  return { links, next_cursor };
}

export function revokeLink({ db, member, actor }: MemberContext, id: string): Promise<void> {
  return db.transaction(async (tx) => {
    const where = { id, ...withinReach(member) };
    const link = await tx.connectLink.findFirst({ where });
    if (!link || (await tx.connectLink.deleteMany({ where })).count === 0) {
      throw new Problem("not_found", "There is no such open link. It may have been used already.");
    }
    recordEvent(tx, { type: "connect_link.revoked", actor, connection: link.connection, data: { id } });
  });
}
