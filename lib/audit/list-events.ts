import type { AuditEventRow } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { pageOf } from "@/lib/platform/schemas";
import type { EventQuery } from "./event-filters";
import { firstIdAt } from "./event-ids";
import { type EventView, eventViewOf } from "./event-view";
import { type Found, findCalls, findEvents, findPlanEvents, type Search } from "./find-events";

/** Covers the moment between making an event's id and reading its time. */
const SLACK_MS = 1000;

export interface AuditReader {
  /** The reader's limit, and empty for none. */
  readonly customers: readonly string[];
  /** How long calls are kept. They are dropped a day at a time, so older ones may still be there. */
  readonly callSeconds: number;
  /** Those of these Plans that are private to others. The reader is not told which records they touched. */
  closedAmong(planIds: string[]): Promise<string[]>;
}

/** An event names its customer by key, which an earlier customer may have had. */
async function withinLimit(db: Tables, { customers }: AuditReader): Promise<Search["limits"]> {
  if (customers.length === 0) return [];
  const keys = { in: [...customers] };
  const removed = await db.customer.findMany({ where: { key: keys, removedAt: { not: null } } });
  const earlier = removed.map(({ key, removedAt }) => ({ customer: key, at: { lte: removedAt ?? undefined } }));
  return [{ customer: keys, NOT: earlier }];
}

/** A search for a record must not find it in a Plan whose records the reader is not told. */
async function outsideClosedPlans(db: Tables, reader: AuditReader, recordId?: string): Promise<Search["limits"]> {
  if (recordId === undefined) return [];
  const query = { by: ["planId" as const], where: { recordId } };
  const groups = [await db.auditEvent.groupBy(query), await db.call.groupBy(query), await db.step.groupBy(query)];
  const closed = await reader.closedAmong([...new Set(groups.flat().flatMap(({ planId }) => planId ?? []))]);
  return [{ OR: [{ planId: null }, { planId: { notIn: closed } }] }];
}

/** Only the part of the log that every search has looked through is known to be whole. */
function merged(searches: readonly Found[]): Found {
  const edges = searches.flatMap(({ edge }) => edge ?? []);
  const edge = edges.sort().at(-1);
  const rows = searches.flatMap((found) => found.rows).filter(({ id }) => id >= (edge ?? ""));
  return { rows: rows.sort((a, b) => (a.id < b.id ? 1 : -1)), edge };
}

async function viewsOf(reader: AuditReader, rows: readonly AuditEventRow[]): Promise<EventView[]> {
  const closed = new Set<string | null>(
    await reader.closedAmong(rows.flatMap(({ planId, recordId }) => (planId && recordId ? planId : []))),
  );
  return rows.map((row) => eventViewOf(closed.has(row.planId) ? { ...row, recordId: null } : row));
}

/** Newest first. A page may be short, or empty, and still have a cursor: its cost is the same however long the log is. */
export async function listEvents(
  db: Tables,
  reader: AuditReader,
  query: EventQuery,
): Promise<{ events: EventView[]; next_cursor: string | null }> {
  const { limit, cursor, since, until, without_calls, run_id, plan_id, record_id, ...same } = query;
  const search: Search = {
    equal: { ...same, runId: run_id, planId: plan_id, recordId: record_id },
    withoutCalls: without_calls ?? false,
    id: {
      gte: since && firstIdAt(Date.parse(since) - SLACK_MS),
      lt: cursor ?? (until && firstIdAt(Date.parse(until) + SLACK_MS)),
    },
    limits: [
      { at: { gte: since, lt: until } },
      ...(await withinLimit(db, reader)),
      ...(await outsideClosedPlans(db, reader, record_id)),
    ],
    take: limit + 1,
  };
  const found = merged([
    await findEvents(db, search),
    await findCalls(db, search, firstIdAt(Date.now() - reader.callSeconds * 1000)),
    await findPlanEvents(db, search),
  ]);
  const { rows, next_cursor } = pageOf(found.rows, limit, (row) => row.id);
  return { events: await viewsOf(reader, rows), next_cursor: next_cursor ?? found.edge ?? null };
}
