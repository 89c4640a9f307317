import type { Caller } from "@/lib/bindings/caller";
import { OPEN, type Plan, WITH_CALLER } from "@/lib/plans/plan";
import type { Tables } from "@/lib/platform/database/tenant";
import { Problem } from "@/lib/platform/errors";
import { hashOf } from "@/lib/platform/hash";
import type { Limits } from "@/lib/platform/limits";
import { secondsAfter } from "@/lib/platform/time";
import type { CheckedItem } from "./check-item";

/** How long after a Plan completes an identical proposal is taken for a retry. */
const RETRY_SECONDS = 120;

export type Fingerprint = { contentHash: string; dedupeHash: string | null };

export function fingerprintOf(
  caller: Caller,
  limits: Limits,
  proposal: { items: readonly CheckedItem[]; onError: string; dedupeKey?: string | undefined },
): Fingerprint {
  const { items, onError, dedupeKey } = proposal;
  if (dedupeKey !== undefined && Buffer.byteLength(dedupeKey) > limits.dedupe_key_bytes) {
    throw new Problem("too_large", `A dedupe_key has at most ${limits.dedupe_key_bytes} bytes. Use a shorter one.`);
  }
  const content = items.map((item) => [
    item.binding.connection.id,
    item.operation.name,
    item.parent,
    item.picks ?? item.id,
    item.input,
  ]);
  return {
    contentHash: hashOf([caller.key, onError, content]),
    dedupeHash: dedupeKey ? hashOf([caller.key, dedupeKey]) : null,
  };
}

export function requireSameContent(plan: Plan, { contentHash }: Fingerprint): Plan {
  if (plan.contentHash === contentHash) return plan;
  const detail = `This dedupe_key belongs to Plan ${plan.id}, which has other content. Use a new key.`;
  throw new Problem("dedupe_conflict", detail);
}

async function findByKey(db: Tables, fingerprint: Fingerprint, except?: string): Promise<Plan | null> {
  const where = { dedupeHash: fingerprint.dedupeHash, id: { not: except } };
  const plan = await db.plan.findFirst({ where, include: WITH_CALLER });
  return plan && !isPastReview(plan) ? requireSameContent(plan, fingerprint) : plan;
}

async function findByContent(db: Tables, caller: Caller, contentHash: string, except?: string): Promise<Plan | null> {
  const newest = { orderBy: { id: "desc" }, include: WITH_CALLER } as const;
  const unfinished = [{ status: { in: [...OPEN] } }, { steps: { some: { status: "unknown" as const } } }];
  const open = await db.plan.findFirst({ where: { contentHash, id: { not: except }, OR: unfinished }, ...newest });
  if (open) return open;
  // Only the latest counts: after A and then B, a second A is meant.
  const latest = await db.plan.findFirst({ where: caller.ids, ...newest });
  if (latest?.contentHash !== contentHash || latest.status !== "completed" || !latest.endedAt) return null;
  return secondsAfter(latest.endedAt, RETRY_SECONDS) > (await db.now()) ? latest : null;
}

/** It is awaiting in name only: its job has not expired it yet. */
export function isPastReview(plan: Plan): boolean {
  return plan.approval === "awaiting" && plan.expiresAt <= new Date();
}

/** The Plan that a proposal repeats, if there is one. `except` is the Plan that it replaces. */
export function findRepeated(
  db: Tables,
  caller: Caller,
  fingerprint: Fingerprint,
  except?: string,
): Promise<Plan | null> {
  return fingerprint.dedupeHash
    ? findByKey(db, fingerprint, except)
    : findByContent(db, caller, fingerprint.contentHash, except);
}
