import { v7 as uuidv7 } from "uuid";
import { z } from "zod";
import type { Prisma } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { idPageQuery, pageOf, text } from "@/lib/platform/schemas";
import { type EventView, eventViewOf } from "./event-view";

/** The most events that one page looks through for filters that no index serves. */
const MOST_SCANNED = 10_000;
/** The columns that have an index, those that narrow the most first. */
const INDEXED = ["planId", "recordId", "runId", "connection", "agent", "type"] as const;

const filter = text(500).optional();
const time = z.iso.datetime({ offset: true }).optional();

export const eventFiltersSchema = z.strictObject({
  type: filter,
  actor: filter,
  agent: filter,
  principal: filter,
  customer: filter,
  run_id: filter,
  plan_id: filter,
  connection: filter,
  operation: filter,
  record_id: filter,
  outcome: filter,
  without_calls: z.stringbool().optional().describe("Leaves out agents' calls, which are most of the log."),
  since: time,
  until: time.describe("The first moment that is left out."),
});
export type EventFilters = z.output<typeof eventFiltersSchema>;

export const eventQuerySchema = eventFiltersSchema.extend(idPageQuery);

/** An id begins with its time, so the indexes serve a period too. The slack covers the moment between the two. */
function idAt(time: string | undefined, slackMs: number): string | undefined {
  return time && uuidv7({ msecs: Math.max(0, Date.parse(time) + slackMs) });
}

export interface AuditReader {
  /** The reader's limit, and empty for none. */
  readonly customers: readonly string[];
  /** Those of these Plans that are private to others. The reader is not told which records they touched. */
  closedAmong(planIds: string[]): Promise<string[]>;
}

/** An event names its customer by key, which an earlier customer may have had. */
async function withinLimit(db: Tables, { customers }: AuditReader): Promise<Prisma.AuditEventWhereInput> {
  if (customers.length === 0) return {};
  const keys = { in: [...customers] };
  const removed = await db.customer.findMany({ where: { key: keys, removedAt: { not: null } } });
  return {
    customer: keys,
    NOT: removed.map(({ key, removedAt }) => ({ customer: key, at: { lte: removedAt ?? undefined } })),
  };
}

/** A search for a record must not find it in a Plan whose records the reader is not told. */
async function outsideClosedPlans(
  db: Tables,
  reader: AuditReader,
  recordId: string,
): Promise<Prisma.AuditEventWhereInput> {
  const groups = await db.auditEvent.groupBy({ by: ["planId"], where: { recordId } });
  const closed = await reader.closedAmong(groups.flatMap(({ planId }) => planId ?? []));
  return { OR: [{ planId: null }, { planId: { notIn: closed } }] };
}

/** Newest first. A page may be short, or empty, and still have a cursor: its cost is the same however long the log is. */
export async function listEvents(
  db: Tables,
  reader: AuditReader,
  query: z.output<typeof eventQuerySchema>,
): Promise<{ events: EventView[]; next_cursor: string | null }> {
  const { limit, cursor, since, until, without_calls, run_id, plan_id, record_id, ...same } = query;
  const equal = { ...same, runId: run_id, planId: plan_id, recordId: record_id };
  const chained = without_calls ? [{ sequence: { not: null } }] : [];
  const leading = INDEXED.find((column) => equal[column] !== undefined);
  const indexed: Prisma.AuditEventWhereInput = {
    ...(leading ? { [leading]: equal[leading] } : chained[0]),
    id: { gte: idAt(since, -1000), lt: cursor ?? idAt(until, 1000) },
  };
  const orderBy = { id: "desc" } as const;
  const [edge] = await db.auditEvent.findMany({
    where: indexed,
    select: { id: true },
    orderBy,
    skip: MOST_SCANNED - 1,
    take: 1,
  });
  const found = await db.auditEvent.findMany({
    where: {
      AND: [indexed, equal, ...chained, record_id === undefined ? {} : await outsideClosedPlans(db, reader, record_id)],
      id: { gte: edge?.id },
      at: { gte: since, lt: until },
      ...(await withinLimit(db, reader)),
    },
    orderBy,
    take: limit + 1,
  });
  const { rows, next_cursor } = pageOf(found, limit, (row) => row.id);
  const closed = new Set<string | null>(
    await reader.closedAmong(rows.flatMap(({ planId, recordId }) => (planId && recordId ? planId : []))),
  );
  const events = rows.map((row) => eventViewOf(closed.has(row.planId) ? { ...row, recordId: null } : row));
  return { events, next_cursor: next_cursor ?? edge?.id ?? null };
}
