import { GATEWAY } from "@/lib/audit/event";
import { lockPlan } from "@/lib/plans/plan";
import type { Database } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/tenant";
import { erasePlan } from "./erase-plan";

const CUT = `now() - t."planValuesDays" * interval '1 day'`;

/** A few of each tenant, so that tenants take turns. An index holds just the ended Plans that have values. */
const DUE = `SELECT t."id" AS "tenantId", due."id" FROM "Tenant" t, LATERAL (
    SELECT "id" FROM "Plan" p
    WHERE p."tenantId" = t."id" AND p."hasValues" AND p."endedAt" <= ${CUT} AND p."id" <> ALL($1)
      AND NOT EXISTS (SELECT FROM "Step" s WHERE s."tenantId" = t."id" AND s."planId" = p."id" AND s."status" = 'unknown')
    ORDER BY p."endedAt" LIMIT 20) due
  WHERE t."planValuesDays" IS NOT NULL`;

const IS_STILL_DUE = `SELECT 1 FROM "Tenant" t WHERE t."id" = $1 AND $2 <= ${CUT}`;

const ERASE_READS = `UPDATE "Handle" SET "result" = NULL WHERE "id" = ANY(ARRAY(
    SELECT h."id" FROM "Tenant" t JOIN "Handle" h ON h."tenantId" = t."id"
    WHERE t."planValuesDays" IS NOT NULL AND h."result" IS NOT NULL AND h."createdAt" <= ${CUT} LIMIT 1000))
  RETURNING 1`;

async function eraseIfDue(tx: Tx, id: string): Promise<boolean> {
  const locked = await lockPlan(tx, id);
  // Someone may just have corrected the setting.
  const { length } = await tx.unsafeSql(IS_STILL_DUE, tx.tenantId, locked.plan.endedAt);
  return length > 0 && (await erasePlan(locked, GATEWAY, "retention")) !== null;
}

/** Erases the values of the Plans that ended longer ago than their tenant keeps them. It yields after each. */
export async function* purgePlanValues(database: Database, warn: (error: unknown) => void): AsyncGenerator<number> {
  // One that cannot be erased must not hold up the others.
  const passed: string[] = [];
  for (;;) {
    const due = await database.unsafeSql<{ tenantId: string; id: string }>(DUE, passed);
    if (due.length === 0) return;
    for (const { tenantId, id } of due) {
      const erasing = database.forTenant(tenantId).transaction((tx) => eraseIfDue(tx, id));
      const isErased = await erasing.catch(warn);
      if (!isErased) passed.push(id);
      yield isErased ? 1 : 0;
    }
  }
}

/** The same for the results that durable reads have kept. */
export async function* purgeKeptReads(database: Database): AsyncGenerator<number> {
  for (let count = 1; count > 0; yield count) count = (await database.unsafeSql(ERASE_READS)).length;
}
