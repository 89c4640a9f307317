import { lockPlan } from "@/lib/plans/plan";
import type { Platform } from "@/lib/platform/platform";
import { expireIfOverdue } from "./transitions";

const PENDING = `SELECT "tenantId", "expiresAt" AS "dueAt" FROM "Plan" WHERE "approval" = 'awaiting'`;
const OVERDUE = `SELECT "id" FROM "Plan" WHERE "tenantId" = $1 AND "approval" = 'awaiting' AND "expiresAt" <= now() LIMIT 200`;

/** Expires the Plans that nobody decided in time. */
export function startExpiry({ jobs, config, database }: Platform): Promise<void> {
  return jobs.work("expire", config.limits.sweep_seconds, {
    pending: PENDING,
    async dispatch(tenantId) {
      const db = database.forTenant(tenantId);
      for (const { id } of await db.unsafeSql<{ id: string }>(OVERDUE, tenantId))
        await db.transaction(async (tx) => expireIfOverdue(await lockPlan(tx, id)));
    },
  });
}
