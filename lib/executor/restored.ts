import { GATEWAY } from "@/lib/audit/event";
import { recordEvent } from "@/lib/audit/record-event";
import { concludePlan } from "@/lib/plans/lifecycle/transitions";
import { aboutPlan, type LockedPlan, lockPlan, OPEN, updatePlan } from "@/lib/plans/plan";
import { encode } from "@/lib/plans/stored-step";
import { adoptAsOriginal, isOriginal } from "@/lib/platform/database/provenance";
import type { StepRow } from "@/lib/platform/database/rows";
import type { Platform } from "@/lib/platform/platform";
import { unknown } from "./step-outcome";

const { error } = unknown("The database was restored from a backup, after which this Step may have been sent.");

/** Such a Step's attempts may not be all that it had. */
export function wasRestored(step: StepRow): boolean {
  return step.error === encode(error);
}

/** A Plan in review may have been approved and carried out after the backup, so it is no exception. */
async function endAsUnknown(locked: LockedPlan): Promise<void> {
  const { tx, plan, now } = locked;
  if (plan.endedAt) return;
  const steps = await tx.step.updateManyAndReturn({
    where: { planId: plan.id, status: { in: [...OPEN] } },
    data: { status: "unknown", attention: true, holding: null, watched: null, error: encode(error), endedAt: now },
    select: { index: true, operation: true, recordId: true },
  });
  for (const { index, ...about } of steps) {
    const data = { index, error: "unknown", mismatches: 0 };
    recordEvent(tx, { ...aboutPlan(plan, GATEWAY), ...about, type: "step.ended", outcome: "unknown", data });
  }
  const closed = { approval: "cancelled" as const, decidedAt: now, dueAt: now };
  await concludePlan(plan.approval === "awaiting" ? await updatePlan(locked, closed) : locked);
}

/** A restored database has forgotten the marks that came after its backup. This runs before any Step can. */
export async function recoverFromRestore(platform: Platform): Promise<void> {
  const { database, log } = platform;
  if (await isOriginal(platform)) return;
  const open = await database.unsafe.plan.findMany({ where: { endedAt: null }, select: { tenantId: true, id: true } });
  const tenants = await database.unsafe.tenant.findMany({ select: { id: true } });
  // Another instance may have finished this meanwhile, and then the list could hold new Plans.
  if (await isOriginal(platform)) return;

  for (const { tenantId, id } of open) {
    await database.forTenant(tenantId).transaction(async (tx) => endAsUnknown(await lockPlan(tx, id)));
  }
  for (const { id } of tenants) {
    const data = { open_plans: open.filter(({ tenantId }) => tenantId === id).length };
    await database
      .forTenant(id)
      .transaction(async (tx) => recordEvent(tx, { type: "database.restored", actor: GATEWAY, data }));
  }
  await adoptAsOriginal(platform);
  if (tenants.length > 0)
    log.warn({ plans: open.length }, "The database was restored. Its unfinished Steps are now unknown");
}
