import { z } from "zod";
import type { AuditEventRow } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { jsonObjectSchema, pageOf, pageQuery, text, timeSchema } from "@/lib/platform/schemas";

const name = z.string().nullable();

export const eventViewSchema = z.object({
  id: z.string(),
  at: timeSchema,
  type: z.string(),
  actor: z.object({ kind: z.string(), name: z.string() }),
  request_id: name,
  agent: name,
  principal: name,
  customer: name,
  run_id: name,
  plan_id: name,
  connection: name,
  operation: name,
  record_id: name,
  outcome: name,
  data: jsonObjectSchema,
  sequence: z.number().nullable(),
  hash: name,
});
export type EventView = z.output<typeof eventViewSchema>;

const filter = text(500).optional();

export const eventQuerySchema = z.strictObject({
  type: filter,
  actor: filter,
  agent: filter,
  principal: filter,
  run_id: filter,
  plan_id: filter,
  connection: filter,
  record_id: filter,
  outcome: filter,
  ...pageQuery,
});

function viewOf({
  actorKind,
  actor,
  requestId,
  runId,
  planId,
  recordId,
  tenantId: _,
  ...row
}: AuditEventRow): EventView {
  return {
    ...row,
    at: row.at.toISOString(),
    actor: { kind: actorKind, name: actor },
    request_id: requestId,
    run_id: runId,
    plan_id: planId,
    record_id: recordId,
    data: JSON.parse(row.data),
  };
}

/** Newest first. `customers` is the reader's limit, and empty for none. */
export async function listEvents(
  db: Tables,
  customers: readonly string[],
  { limit, cursor, run_id, plan_id, record_id, ...same }: z.output<typeof eventQuerySchema>,
): Promise<{ events: EventView[]; next_cursor: string | null }> {
  const found = await db.auditEvent.findMany({
    where: {
      ...same,
      runId: run_id,
      planId: plan_id,
      recordId: record_id,
      id: { lt: cursor },
      customer: customers.length > 0 ? { in: [...customers] } : undefined,
    },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  const { rows, next_cursor } = pageOf(found, limit, (row) => row.id);
  return { events: rows.map(viewOf), next_cursor };
}
