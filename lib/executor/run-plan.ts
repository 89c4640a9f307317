import { findPlan, OPEN, updatePlan } from "@/lib/plans/plan";
import { concludePlan } from "@/lib/plans/transitions";
import type { Lanes } from "@/lib/upstream/lanes";
import { advance } from "./advance";
import type { Lease } from "./lease";
import { recordEnding, recordWait } from "./record-move";
import type { ExecutorServices, Outline } from "./turn";

/** What a worker does after one Step's turn: go on, or leave the Plan, for good or for some seconds. */
type Next = "go on" | { waitSeconds: number | null };

async function takeTurn(
  services: ExecutorServices,
  lease: Lease,
  outline: readonly Outline[],
  index: number,
): Promise<Next> {
  const { db, planId } = lease;
  if (services.stopping.aborted) {
    await lease.transaction((locked) => updatePlan(locked, { leaseToken: null, dueAt: locked.now }));
    return { waitSeconds: null };
  }
  const now = await db.now();
  const scope = await services.database.freshScope(db.tenantId);
  const plan = await findPlan(db, { id: planId });
  if (plan.leaseToken !== lease.token) return { waitSeconds: null };
  const include = { attempts: { orderBy: { number: "asc" } }, connection: { select: { name: true } } } as const;
  const step = await db.step.findFirst({ where: { planId, index, status: { in: [...OPEN] } }, include });
  if (!step) return "go on";

  const move = await advance({ ...services, ...scope, lease, plan, outline, step, attempts: step.attempts, now });
  switch (move.kind) {
    case "again":
      return "go on";
    case "wait":
      await lease.transaction((locked) => recordWait(locked, step, move));
      return { waitSeconds: move.seconds };
    case "end": {
      const hasEnded = await lease.transaction((locked) => recordEnding(locked, step, move));
      await services.reach("step_ended", planId);
      return hasEnded ? { waitSeconds: null } : "go on";
    }
  }
}

/** Runs a Plan's Steps in order. Gives the seconds after which it wants another look, if it does. */
export async function runPlan(services: ExecutorServices, writeLanes: Lanes, lease: Lease): Promise<number | null> {
  const { db, planId } = lease;
  await services.reach("plan_claimed", planId);
  const outline = await db.step.findMany({
    where: { planId },
    select: { binding: true, operation: true, kind: true, status: true },
  });
  for (;;) {
    const step = await db.step.findFirst({
      where: { planId, status: { in: [...OPEN] } },
      orderBy: { index: "asc" },
      select: { index: true, connectionId: true },
    });
    if (!step) return lease.transaction(concludePlan).then(() => null);
    // The turn begins only once the Connection has room, so that nothing read for it grows old in a queue.
    const next = await writeLanes.run(step.connectionId, () => takeTurn(services, lease, outline, step.index));
    if (next !== "go on") return next.waitSeconds;
  }
}
