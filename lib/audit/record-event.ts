import type { Tx } from "@/lib/platform/database/tenant";
import { type AuditEvent, linkHash, rowOf } from "./event";

type Follower = (tx: Tx, events: readonly AuditEvent[]) => Promise<void>;

const pending = new WeakMap<Tx, AuditEvent[]>();
const followers = new Set<Follower>();

/** Lets a layer above this one write something of its own in each transaction that records events. */
export function followEvents(follower: Follower): void {
  followers.add(follower);
}

/** This locks the head until the commit, which is what puts the chain in one order. */
const TAKE_PLACES = `UPDATE "AuditHead" SET "sequence" = "sequence" + $2 WHERE "tenantId" = $1 RETURNING "sequence", "hash"`;
const APPEND = `WITH "head" AS (UPDATE "AuditHead" SET "hash" = $3 WHERE "tenantId" = $2)
  INSERT INTO "AuditEvent" SELECT * FROM json_populate_recordset(NULL::"AuditEvent", $1)`;

/** In SQL, because each of a tenant's writes waits for this. */
async function appendToChain(tx: Tx, events: readonly AuditEvent[]): Promise<void> {
  const [head] = await tx.unsafeSql<{ sequence: number; hash: string }>(TAKE_PLACES, tx.tenantId, events.length);
  if (!head) throw new Error("The tenant's audit chain has no head");
  let { hash } = head;
  const rows = events.map((event, index) => {
    const row = rowOf(tx.tenantId, event);
    const sequence = head.sequence - events.length + index + 1;
    hash = linkHash(hash, sequence, row);
    return { ...row, sequence, hash };
  });
  await tx.unsafeSql(APPEND, JSON.stringify(rows), tx.tenantId, hash);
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
