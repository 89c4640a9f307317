import type { Caller } from "@/lib/bindings/caller";
import { findPlan, type Plan, WITH_CALLER } from "@/lib/plans/plan";
import { plannedOnce } from "@/lib/platform/database/planned-once";
import type { Tables } from "@/lib/platform/database/tenant";
import { Problem } from "@/lib/platform/errors";
import { hashOf } from "@/lib/platform/hash";
import type { Limits } from "@/lib/platform/limits";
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

/** An unfinished Plan of this content, or else the caller's latest, if it has just completed: after A and B, A is meant. */
const BY_CONTENT = `
  (SELECT "id", 1 AS "rank" FROM "Plan" p WHERE "tenantId" = $1 AND "contentHash" = $2 AND "id" <> $3
    AND ("status" IN ('pending', 'running')
      OR EXISTS (SELECT FROM "Step" WHERE "tenantId" = $1 AND "planId" = p."id" AND "status" = 'unknown'))
    ORDER BY "id" DESC LIMIT 1)
  UNION ALL
  SELECT "id", 2 FROM (
    SELECT "id", "contentHash", "status", "endedAt" FROM "Plan" WHERE "tenantId" = $1 AND "agentId" = $4 AND "principalId" = $5
      AND ("customerId" = $6::text OR ($6 IS NULL AND "customerId" IS NULL)) ORDER BY "id" DESC LIMIT 1) latest
  WHERE "contentHash" = $2 AND "status" = 'completed' AND "endedAt" > clock_timestamp() - interval '${RETRY_SECONDS} s'
  ORDER BY 2 LIMIT 1`;

async function findByContent(db: Tables, { ids }: Caller, contentHash: string, except = ""): Promise<Plan | null> {
  const values = [db.tenantId, contentHash, except, ids.agentId, ids.principalId, ids.customerId];
  const [found] = await db.unsafeSql<{ id: string }>(plannedOnce(BY_CONTENT), ...values);
  return found ? findPlan(db, { id: found.id }) : null;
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
