import { v7 as uuidv7 } from "uuid";
import type { AuditEventRow } from "@/lib/platform/database/rows";
import { hashOf } from "@/lib/platform/hash";
import { type JsonObject, stringifyForClient } from "@/lib/platform/json";

/** Who did it: a member's email, an agent's name, a rule's name, or the gateway. */
export interface Actor {
  readonly kind: "member" | "agent" | "rule" | "gateway";
  readonly name: string;
  readonly requestId?: string;
  /** Set where a member acted outside the console and the API. */
  readonly via?: "slack";
}

export const GATEWAY: Actor = { kind: "gateway", name: "countersign" };

export type EventType =
  | "audit.exported"
  | "budget.exceeded"
  | "config.changed"
  | "connect_link.created"
  | "connect_link.revoked"
  | "connect_link.used"
  | "connection.needs_authorization"
  | "connection.tested"
  | "connection.tools_paused"
  | "database.restored"
  | "erasure.requested"
  | "invitation.accepted"
  | "invitation.created"
  | "member.signed_in"
  | "password.changed"
  | "password.reset_requested"
  | "plan.approved"
  | "plan.cancelled"
  | "plan.decided"
  | "plan.ended"
  | "plan.erased"
  | "plan.expired"
  | "plan.proposed"
  | "plan.revised"
  | "run.admitted"
  | "slack.linked"
  | "slack.unlinked"
  | "step.checked"
  | "step.dismissed"
  | "step.ended"
  | "step.marked"
  | "step.returned"
  | "step.settled"
  | "step.taken_up"
  | "tenant.created"
  | "token.issued"
  | "token.reused"
  | "token.revoked";

/** An event names records and never holds their values, so that reading the log needs no App's permission. */
export interface AuditEvent {
  readonly type: EventType;
  readonly actor: Actor;
  readonly agent?: string;
  readonly principal?: string;
  readonly customer?: string | null;
  readonly runId?: string;
  readonly planId?: string;
  readonly connection?: string;
  readonly operation?: string;
  readonly recordId?: string | null;
  readonly outcome?: string;
  readonly data?: JsonObject;
}

export type UnchainedRow = Omit<AuditEventRow, "sequence" | "hash">;

/** An id is a caller's text. This is the form in which the database gives it back, which the hash depends on. */
export function storable(text: string): string {
  return Buffer.from(text.slice(0, 500).replaceAll("\0", "\uFFFD")).toString();
}

export function rowOf(tenantId: string, event: AuditEvent): UnchainedRow {
  return {
    id: uuidv7(),
    tenantId,
    at: new Date(),
    type: event.type,
    actorKind: event.actor.kind,
    actor: event.actor.name,
    requestId: event.actor.requestId ?? null,
    agent: event.agent ?? null,
    principal: event.principal ?? null,
    customer: event.customer ?? null,
    runId: event.runId ?? null,
    planId: event.planId ?? null,
    connection: event.connection ?? null,
    operation: event.operation ?? null,
    recordId: event.recordId ? storable(event.recordId) : null,
    outcome: event.outcome ?? null,
    data: stringifyForClient(event.actor.via ? { ...event.data, via: event.actor.via } : (event.data ?? {})),
  };
}

/** What a link's hash covers of its event. The fields are listed so that a new column cannot change old hashes. */
export function hashedFieldsOf(row: UnchainedRow): (string | null)[] {
  const who = [row.actorKind, row.actor, row.requestId, row.agent, row.principal, row.customer];
  const what = [row.runId, row.planId, row.connection, row.operation, row.recordId, row.outcome, row.data];
  return [row.id, row.tenantId, row.at.toISOString(), row.type, ...who, ...what];
}

/** The database's function `append_events` makes these, and verifying checks its work. */
export function linkHash(previous: string, sequence: number, row: UnchainedRow): string {
  return hashOf([previous, sequence, ...hashedFieldsOf(row)]);
}
