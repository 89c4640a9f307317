import type { Tx } from "@/lib/platform/database/tenant";
import { type AuditEvent, linkHash, rowOf } from "./event";

type Follower = (tx: Tx, events: readonly AuditEvent[]) => Promise<void>;

const pending = new WeakMap<Tx, AuditEvent[]>();
const followers = new Set<Follower>();

/** Lets a layer above this one write something of its own in each transaction that records events. */
export function followEvents(follower: Follower): void {
  followers.add(follower);
}

async function appendToChain(tx: Tx, events: readonly AuditEvent[]): Promise<void> {
  const where = { tenantId: tx.tenantId };
  // This update locks the head until the commit, which is what puts the chain in one order.
  const head = await tx.auditHead.update({ where, data: { sequence: { increment: events.length } } });
  let { hash } = head;
  const data = events.map((event, index) => {
    const row = rowOf(tx.tenantId, event);
    const sequence = head.sequence - events.length + index + 1;
    hash = linkHash(hash, sequence, row);
    return { ...row, sequence, hash };
  });
  await tx.auditEvent.createMany({ data });
  await tx.auditHead.updateMany({ data: { hash } });
}

/** The event commits with `tx` or not at all. */
export function recordEvent(tx: Tx, event: AuditEvent): void {
  const events = pending.get(tx) ?? [];
  if (events.push(event) > 1) return;
  pending.set(tx, events);
  tx.beforeCommit(async () => {
    for (const follow of followers) await follow(tx, events);
    await appendToChain(tx, events);
  });
}
