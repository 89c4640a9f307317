import type { AuditEventRow, CallRow, Prisma } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { isId } from "./event-ids";

/** The most events of one table that a page looks through for filters that no index serves. */
const MOST_SCANNED = 10_000;
const NEWEST_FIRST = { id: "desc" } as const;

type Column = Exclude<keyof AuditEventRow, "id" | "tenantId" | "at" | "data" | "sequence" | "hash">;
/** A condition on columns that calls and other events both have. */
type Limit = Prisma.AuditEventWhereInput & Prisma.CallWhereInput;

export interface Search {
  readonly equal: Partial<Record<Column, string>>;
  readonly withoutCalls: boolean;
  readonly id: { gte: string | undefined; lt: string | undefined };
  readonly limits: Limit[];
  readonly take: number;
}

/** `edge` is the oldest event that was looked at, where there are older ones. */
export type Found = { rows: AuditEventRow[]; edge?: string | undefined };

const NOTHING: Found = { rows: [] };

/** The filter that an index serves. `indexed` lists those that narrow the most first. */
function leadingOf({ equal }: Search, indexed: readonly Column[]): Limit | undefined {
  const column = indexed.find((each) => equal[each] !== undefined);
  return column && { [column]: equal[column] };
}

const EDGE = { select: { id: true }, orderBy: NEWEST_FIRST, skip: MOST_SCANNED - 1 } as const;

export async function findEvents(db: Tables, search: Search): Promise<Found> {
  const { equal, withoutCalls, id, limits, take } = search;
  const chained = withoutCalls ? { sequence: { not: null } } : {};
  const leading = leadingOf(search, ["planId", "recordId", "runId", "connection", "agent", "type"]) ?? chained;
  const edge = (await db.auditEvent.findFirst({ where: { ...leading, id }, ...EDGE }))?.id;
  const where = { AND: [equal, chained, { id }, ...limits], id: { gte: edge } };
  return { rows: await db.auditEvent.findMany({ where, orderBy: NEWEST_FIRST, take }), edge };
}

function eventOf(call: CallRow): AuditEventRow {
  return { ...call, type: "call", actorKind: "agent", actor: call.agent, sequence: null, hash: null };
}

export async function findCalls(db: Tables, search: Search, oldestId: string): Promise<Found> {
  const { type = "call", actor, ...equal } = search.equal;
  const { id, limits, take } = search;
  const ids = [equal.runId, equal.planId, id.lt].filter((each) => each !== undefined);
  if (search.withoutCalls || type !== "call" || !ids.every(isId)) return NOTHING;
  const range = [{ id }, { id: { gte: oldestId } }];
  const leading = leadingOf(search, ["planId", "recordId", "runId", "agent"]) ?? { agent: actor };
  const edge = (await db.call.findFirst({ where: { ...leading, AND: range }, ...EDGE }))?.id;
  const where = { AND: [equal, { agent: actor }, ...range, ...limits], id: { gte: edge } };
  return { rows: (await db.call.findMany({ where, orderBy: NEWEST_FIRST, take })).map(eventOf), edge };
}

/** What happened to the Plans that have a Step on the record. Those events are about a whole Plan, and name no record. */
export async function findPlanEvents(db: Tables, { equal: given, id, limits, take }: Search): Promise<Found> {
  const { recordId, connection, operation, ...equal } = given;
  if (recordId === undefined) return NOTHING;
  const steps = await db.step.findMany({
    where: { recordId, operation, connection: { name: connection }, planId: { equals: equal.planId, lt: id.lt } },
    select: { planId: true, status: true },
    orderBy: { planId: "desc" },
    take: MOST_SCANNED,
  });
  const plansOf = (some: typeof steps): { in: string[] } => ({ in: some.map(({ planId }) => planId) });
  const story = [
    { planId: plansOf(steps.filter(({ status }) => status !== "excluded")), type: { startsWith: "plan." } },
    // Nobody approved a Step that was left out.
    {
      planId: plansOf(steps.filter(({ status }) => status === "excluded")),
      type: { in: ["plan.proposed", "plan.revised"] },
    },
  ];
  const where = { AND: [equal, ...limits], OR: story, recordId: null, id };
  const rows = await db.auditEvent.findMany({ where, orderBy: NEWEST_FIRST, take });
  return { rows, edge: steps[MOST_SCANNED - 1]?.planId };
}
