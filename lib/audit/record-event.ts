import type { Tx } from "@/lib/platform/database/tenant";
import { type AuditEvent, hashedFieldsOf, rowOf } from "./event";

type Follower = (tx: Tx, events: readonly AuditEvent[]) => Promise<void>;

const pending = new WeakMap<Tx, AuditEvent[]>();
const followers = new Set<Follower>();

/** Lets a layer above this one write something of its own in each transaction that records events, but for a `QuietEvent`. */
export function followEvents(follower: Follower): void {
  followers.add(follower);
}

function linksOf(tenantId: string, events: readonly AuditEvent[]): string {
  const rows = events.map((event) => rowOf(tenantId, event));
  return JSON.stringify(rows.map((row) => ({ ...row, hashed: JSON.stringify(hashedFieldsOf(row)).slice(1) })));
}

/** What a Step records on its usual way. No follower hears of these. */
export type QuietEvent = AuditEvent & ({ type: "step.marked" } | { type: "step.ended"; outcome: "succeeded" });

/** The argument for `append_events`, for a change that is one statement and so needs no transaction around it. */
export function quietLink(tenantId: string, event: QuietEvent): string {
  return linksOf(tenantId, [event]);
}

/** The event commits with `tx` or not at all. */
export function recordEvent(tx: Tx, event: AuditEvent): void {
  const events = pending.get(tx) ?? [];
  if (events.push(event) > 1) return;
  pending.set(tx, events);
  tx.beforeCommit(async () => {
    for (const follow of followers) await follow(tx, events);
    await tx.unsafeSql("SELECT append_events($1, $2)", tx.tenantId, linksOf(tx.tenantId, events));
  });
}
