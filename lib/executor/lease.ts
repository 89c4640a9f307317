import { randomUUID } from "node:crypto";
import { type QuietEvent, quietLink } from "@/lib/audit/record-event";
import { type LockedPlan, type Plan, updatePlan } from "@/lib/plans/plan";
import { isUniqueViolation } from "@/lib/platform/database/failures";
import { plannedOnce } from "@/lib/platform/database/planned-once";
import type { StepRow } from "@/lib/platform/database/rows";
import type { Tables, TenantDb } from "@/lib/platform/database/tenant";
import type { Platform } from "@/lib/platform/platform";
import { secondsAfter } from "@/lib/platform/time";

/** Another worker has the Plan now, or it has ended. Whoever meets this must do nothing more to it. */
export class LeaseLost extends Error {}

/** All that can change around a Plan while a worker holds it. `version` is that of the tenant's configuration. */
export type Standing = Pick<Plan, "approval" | "status"> & { version: number; now: Date };

const STANDING = `"approval", "status", clock_timestamp() AS "now",
  (SELECT "version" FROM "Tenant" WHERE "Tenant"."id" = "Plan"."tenantId") AS "version"`;
const HELD = `"tenantId" = $1 AND "id" = $2 AND "leaseToken" = $3`;

export type OpenStep = StepRow & { connectionName: string; writeLimit: number | null; hasAttempts: boolean };

const NEXT_STEP = `SELECT p."approval", p."status" AS "planStatus", p."version", p."now", next.*
  FROM (SELECT ${STANDING} FROM "Plan" WHERE ${HELD}) p LEFT JOIN (
    SELECT s.*, c."name" AS "connectionName", c."writeLimit",
      EXISTS (SELECT FROM "Attempt" WHERE "tenantId" = $1 AND "planId" = $2 AND "stepIndex" = s."index") AS "hasAttempts"
    FROM "Step" s JOIN "Connection" c ON c."id" = s."connectionId"
    WHERE s."tenantId" = $1 AND s."planId" = $2 AND s."index" >= $4 AND s."status" IN ('pending', 'running')
    ORDER BY s."index" LIMIT 1) next ON true`;

const HOLD_RECORD = plannedOnce(`UPDATE "Step" SET "holding" = $5
  WHERE "tenantId" = $1 AND "planId" = $2 AND "index" = $4 AND "status" = 'pending' AND EXISTS (SELECT FROM "Plan" WHERE ${HELD})
  RETURNING "index"`);

/** Stored times are rounded to the millisecond, so one that was "now" may lie just ahead. */
const CLAIM = `UPDATE "Plan" SET "leaseToken" = $3, "dueAt" = clock_timestamp() + make_interval(secs => $4)
  WHERE "tenantId" = $1 AND "id" = $2 AND "dueAt" <= clock_timestamp() + interval '1 millisecond'`;
const HAS_ROOM = `NOT EXISTS (SELECT FROM "Connection" WHERE "id" = $5 AND "writeLimit" <= (
  SELECT count(*) FROM "Plan"
  WHERE "tenantId" = $1 AND "nextConnectionId" = $5 AND "leaseToken" IS NOT NULL AND "dueAt" > clock_timestamp()))`;

/** Gives up the lease. After `seconds`, any instance with room on the Connection may claim the Plan. */
export async function requeue(locked: LockedPlan, nextConnectionId: string, seconds: number): Promise<void> {
  await updatePlan(locked, { leaseToken: null, dueAt: secondsAfter(locked.now, seconds), nextConnectionId });
  await locked.tx.enqueue("execute", seconds);
}

/** One worker's hold on one Plan. It lasts while the Plan's row carries its token. */
export class Lease {
  readonly token: string = randomUUID();
  readonly planId: string;
  readonly db: TenantDb;
  readonly #seconds: number;

  private constructor(db: TenantDb, planId: string, seconds: number) {
    this.db = db;
    this.planId = planId;
    this.#seconds = seconds;
  }

  /**
   * Null unless the Plan is due: one that is leased, waiting or over is not. Where its Connection has a limit of its own,
   * null too if that many Plans run on it already.
   */
  static async claim(
    platform: Platform,
    tenantId: string,
    planId: string,
    limitedId: string | null,
  ): Promise<Lease | null> {
    const lease = new Lease(platform.database.forTenant(tenantId), planId, platform.config.limits.lease_seconds);
    const values = [tenantId, planId, lease.token, lease.#seconds];
    const claimed = await (limitedId === null
      ? lease.db.unsafeSql(`${CLAIM} RETURNING "id"`, ...values)
      : lease.db.transaction(async (tx) => {
          await tx.lock(`writes to ${limitedId}`);
          return tx.unsafeSql(
            `${CLAIM} AND "nextConnectionId" = $5 AND ${HAS_ROOM} RETURNING "id"`,
            ...values,
            limitedId,
          );
        }));
    return claimed.length > 0 ? lease : null;
  }

  /** Locked rows are skipped: waiting for several at once could deadlock, and the next round comes soon. */
  static async renew({ database, config }: Platform, leases: readonly Lease[]): Promise<void> {
    await database.unsafe.$executeRaw`
      UPDATE "Plan" SET "dueAt" = clock_timestamp() + make_interval(secs => ${config.limits.lease_seconds})
      WHERE "id" IN (
        SELECT "id" FROM "Plan"
        WHERE "id" = ANY(${leases.map((lease) => lease.planId)}) AND "leaseToken" = ANY(${leases.map((lease) => lease.token)})
        FOR NO KEY UPDATE SKIP LOCKED)`;
  }

  /** How the Plan stands, and its first open Step from `index` on. */
  async nextStep(index: number): Promise<{ standing: Standing; step: OpenStep | null }> {
    type Row = Omit<Standing, "status"> & { planStatus: Standing["status"] } & (OpenStep | { index: null });
    const { approval, planStatus, version, now, ...step } = await this.#whileHeld<Row>(this.db, NEXT_STEP, index);
    return { standing: { approval, status: planStatus, version, now }, step: step.index === null ? null : step };
  }

  /** One Step at a time holds a record, across Plans and instances. False if another has it. */
  async holdRecord(index: number, recordKey: string): Promise<boolean> {
    try {
      return (
        (await this.db.unsafeSql(HOLD_RECORD, this.db.tenantId, this.planId, this.token, index, recordKey)).length > 0
      );
    } catch (error) {
      if (isUniqueViolation(error)) return false;
      throw error;
    }
  }

  /**
   * A change and its event as one statement, for those that every Step makes. `changes` are WITH queries. They must
   * depend on `held`, which is the Plan's `Standing` once its row is locked, and the last must be named `changed`.
   * Their values start at `$5`. Gives the changed row, or null if there was none and so no event.
   */
  async change<Row>(changes: string, values: unknown[], event: QuietEvent): Promise<Row | null> {
    // The clock is read outside the subquery, and so after any wait for the lock.
    const sql = `WITH held AS (SELECT ${STANDING} FROM (SELECT * FROM "Plan" WHERE ${HELD} FOR NO KEY UPDATE) "Plan"), ${changes}
      SELECT changed.*, (SELECT append_events($1, $4) FROM changed) AS "link" FROM held LEFT JOIN changed ON true`;
    const link = quietLink(this.db.tenantId, event);
    const row = await this.#whileHeld<Row & { link: number | null }>(this.db, sql, link, ...values);
    return row.link === null ? null : row;
  }

  /** For any other move of a Plan or its Steps. One statement locks the row, checks the lease and renews it. */
  transaction<Result>(plan: Plan, work: (locked: LockedPlan) => Promise<Result>): Promise<Result> {
    const renew = `UPDATE "Plan" SET "dueAt" = clock_timestamp() + make_interval(secs => $4) WHERE ${HELD} RETURNING ${STANDING}`;
    return this.db.transaction(async (tx) => {
      const { now, approval, status } = await this.#whileHeld<Standing>(tx, renew, this.#seconds);
      return work({ tx, plan: { ...plan, approval, status }, now });
    });
  }

  async #whileHeld<Row>(db: Tables, sql: string, ...more: unknown[]): Promise<Row> {
    const [row] = await db.unsafeSql<Row>(plannedOnce(sql), db.tenantId, this.planId, this.token, ...more);
    if (!row) throw new LeaseLost();
    return row;
  }
}
