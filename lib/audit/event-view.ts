import { z } from "zod";
import type { AuditEventRow } from "@/lib/platform/database/rows";
import { jsonObjectSchema, timeSchema } from "@/lib/platform/schemas";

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

export function eventViewOf(row: AuditEventRow): EventView {
  return {
    id: row.id,
    at: row.at.toISOString(),
    type: row.type,
    actor: { kind: row.actorKind, name: row.actor },
    request_id: row.requestId,
    agent: row.agent,
    principal: row.principal,
    customer: row.customer,
    run_id: row.runId,
    plan_id: row.planId,
    connection: row.connection,
    operation: row.operation,
    record_id: row.recordId,
    outcome: row.outcome,
    data: JSON.parse(row.data),
    sequence: row.sequence,
    hash: row.hash,
  };
}
