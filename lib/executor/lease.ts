import { randomUUID } from "node:crypto";
import { type LockedPlan, lockPlan } from "@/lib/plans/plan";
import type { TenantDb } from "@/lib/platform/database/tenant";
import type { Platform } from "@/lib/platform/platform";

/** Another worker has the Plan now, or it has ended. Whoever meets this must do nothing more to it. */
export class LeaseLost extends Error {}

/** One worker's hold on one Plan. It lasts while the Plan's row carries its token. */
export class Lease {
  readonly token: string = randomUUID();
  readonly planId: string;
  readonly db: TenantDb;

  private constructor(db: TenantDb, planId: string) {
    this.db = db;
    this.planId = planId;
  }

  /** Null unless the Plan is due: one that is held, waiting or over is not. */
  static async claim({ database, config }: Platform, tenantId: string, planId: string): Promise<Lease | null> {
    const lease = new Lease(database.forTenant(tenantId), planId);
    const claimed = await lease.db.unsafeSql(
      // Stored times are rounded to the millisecond, so one that was "now" may lie just ahead.
      `UPDATE "Plan" SET "leaseToken" = $3, "dueAt" = clock_timestamp() + make_interval(secs => $4)
       WHERE "tenantId" = $1 AND "id" = $2 AND "dueAt" <= clock_timestamp() + interval '1 millisecond' RETURNING "id"`,
      tenantId,
      planId,
      lease.token,
      config.limits.lease_seconds,
    );
    return claimed.length > 0 ? lease : null;
  }

  /** Locked rows are passed over: waiting for several at once could deadlock, and the next round comes soon. */
  static async renew({ database, config }: Platform, leases: readonly Lease[]): Promise<void> {
    if (leases.length === 0) return;
    await database.unsafe.$executeRaw`
      UPDATE "Plan" SET "dueAt" = clock_timestamp() + make_interval(secs => ${config.limits.lease_seconds})
      WHERE "id" IN (
        SELECT "id" FROM "Plan"
        WHERE "id" = ANY(${leases.map((lease) => lease.planId)}) AND "leaseToken" = ANY(${leases.map((lease) => lease.token)})
        FOR NO KEY UPDATE SKIP LOCKED)`;
  }

  /** The only way for a worker to change a Plan or its Steps. */
  transaction<Result>(work: (locked: LockedPlan) => Promise<Result>): Promise<Result> {
    return this.db.transaction(async (tx) => {
      const locked = await lockPlan(tx, this.planId);
      if (locked.plan.leaseToken !== this.token) throw new LeaseLost();
      return work(locked);
    });
  }
}
