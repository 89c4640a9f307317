import { concludePlan } from "@/lib/plans/lifecycle/transitions";
import { findPlan, type Plan } from "@/lib/plans/plan";
import type { TenantScope } from "@/lib/platform/database/database";
import { type Lease, requeue, type Standing } from "./lease";
import { runStep } from "./run-step";
import { saveEnding, saveWait } from "./save-outcome";
import { type ExecutorServices, loadAttempts, type Outline } from "./step-context";

/** Moves the worker to a Connection, if this instance has room on it. */
export type MoveTo = (connectionId: string, isLimited: boolean) => boolean;

/** One worker's way through one Plan. */
class PlanRun {
  readonly #services: ExecutorServices;
  readonly #lease: Lease;
  readonly #outline: readonly Outline[];
  readonly #moveTo: MoveTo;
  #scope: TenantScope | null = null;

  constructor(services: ExecutorServices, lease: Lease, outline: readonly Outline[], moveTo: MoveTo) {
    this.#services = services;
    this.#lease = lease;
    this.#outline = outline;
    this.#moveTo = moveTo;
  }

  /** Runs the next open Step. Gives the index at which to go on, or null once the worker has left the Plan. */
  async runFrom(index: number): Promise<number | null> {
    const lease = this.#lease;
    const { db, planId } = lease;
    const { standing, step } = await lease.nextStep(index);
    const { scope, plan } = await this.#refresh(standing);
    if (!step) return lease.transaction(plan, concludePlan).then(() => null);
    if (step.index > index) return step.index;
    if (this.#services.stopping.aborted || !this.#moveTo(step.connectionId, step.writeLimit !== null)) {
      await lease.transaction(plan, (locked) => requeue(locked, step.connectionId, 0));
      return null;
    }

    const outline = this.#outline;
    const attempts = step.hasAttempts ? await loadAttempts(db, step) : [];
    const context = { ...this.#services, ...scope, lease, plan, outline, step, attempts, now: standing.now };
    const outcome = await context.tracing.span("step", { parent: plan.traceparent }, (span) => {
      span.set({ "countersign.plan_id": planId, "countersign.step": index, "countersign.operation": step.operation });
      return runStep(context);
    });
    if (outcome.kind === "reload") return index;
    if (outcome.kind === "wait") {
      await lease.transaction(plan, (locked) => saveWait(locked, step, outcome));
      return null;
    }
    const isLast = index === outline.length - 1;
    const hasEnded = await saveEnding(lease, plan, step, outcome, isLast);
    await this.#services.reach("step_ended", planId);
    return hasEnded ? null : index + 1;
  }

  /** No query, unless the tenant's configuration has changed. The rest of an approved Plan's row is fixed. */
  async #refresh({ version, approval, status }: Standing): Promise<{ scope: TenantScope; plan: Plan }> {
    const { db, planId } = this.#lease;
    if (this.#scope?.tenant.version !== version) this.#scope = await this.#services.database.freshScope(db.tenantId);
    const plan = await this.#scope.cached(`approved plan ${planId}`, () => findPlan(db, { id: planId }));
    return { scope: this.#scope, plan: { ...plan, approval, status } };
  }
}

/** Runs a Plan's Steps in order, until it ends or goes back to the queue. */
export async function runPlan(services: ExecutorServices, lease: Lease, moveTo: MoveTo): Promise<void> {
  await services.reach("plan_claimed", lease.planId);
  const outline = await lease.db.step.findMany({
    where: { planId: lease.planId },
    select: {
      index: true,
      binding: true,
      connectionId: true,
      operation: true,
      kind: true,
      status: true,
      recordKey: true,
      dependsOn: true,
    },
    orderBy: { index: "asc" },
  });
  const run = new PlanRun(services, lease, outline, moveTo);
  let index: number | null = outline.find(({ status }) => status === "pending" || status === "running")?.index ?? 0;
  while (index !== null) index = await run.runFrom(index);
}
