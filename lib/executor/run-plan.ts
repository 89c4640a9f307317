import { concludePlan } from "@/lib/plans/lifecycle/transitions";
import { findPlan, OPEN, type Plan } from "@/lib/plans/plan";
import { parseAttempt } from "@/lib/plans/stored-step";
import type { TenantScope } from "@/lib/platform/database/database";
import type { Lease } from "./lease";
import { runStep } from "./run-step";
import { saveEnding, saveWait } from "./save-outcome";
import type { ExecutorServices, Outline } from "./step-context";

/** After a Step's turn, a worker goes on at an index, or leaves the Plan, for good or for some seconds. */
type Next = { index: number } | { waitSeconds: number | null };

/** Runs a turn once its Connection and its tenant have room. */
export type Queue = (connectionId: string, turn: () => Promise<Next>) => Promise<Next>;

const LEAVE: Next = { waitSeconds: null };

/** One worker's way through one Plan. */
class PlanRun {
  readonly #services: ExecutorServices;
  readonly #lease: Lease;
  readonly #outline: readonly Outline[];
  #scope: TenantScope | null = null;

  constructor(services: ExecutorServices, lease: Lease, outline: readonly Outline[]) {
    this.#services = services;
    this.#lease = lease;
    this.#outline = outline;
  }

  async takeTurn(index: number): Promise<Next> {
    const lease = this.#lease;
    const { db, planId } = lease;
    if (this.#services.stopping.aborted) return lease.release().then(() => LEAVE);
    const { scope, plan, now } = await this.#refresh();
    const step = await db.step.findFirst({
      where: { planId, index: { gte: index }, status: { in: [...OPEN] } },
      include: { attempts: { orderBy: { number: "asc" } }, connection: { select: { name: true } } },
      orderBy: { index: "asc" },
    });
    if (!step) return lease.transaction(plan, concludePlan).then(() => LEAVE);
    if (step.index > index) return { index: step.index };

    const outline = this.#outline;
    const attempts = step.attempts.map(parseAttempt);
    const context = { ...this.#services, ...scope, lease, plan, outline, step, attempts, now };
    const outcome = await context.tracing.span("step", { parent: plan.traceparent }, (span) => {
      span.set({ "countersign.plan_id": planId, "countersign.step": index, "countersign.operation": step.operation });
      return runStep(context);
    });
    if (outcome.kind === "reload") return { index };
    if (outcome.kind === "wait") {
      return { waitSeconds: await lease.transaction(plan, (locked) => saveWait(locked, step, outcome)) };
    }
    const isLast = index === outline.length - 1;
    const hasEnded = await lease.transaction(plan, (locked) => saveEnding(locked, step, outcome, isLast));
    await this.#services.reach("step_ended", planId);
    return hasEnded ? LEAVE : { index: index + 1 };
  }

  /** One query, unless the tenant's configuration has changed. The rest of an approved Plan's row is fixed. */
  async #refresh(): Promise<{ scope: TenantScope; plan: Plan; now: Date }> {
    const { db, planId } = this.#lease;
    const { version, now, ...live } = await this.#lease.standing();
    if (this.#scope?.tenant.version !== version) this.#scope = await this.#services.database.freshScope(db.tenantId);
    const plan = await this.#scope.cached(`approved plan ${planId}`, () => findPlan(db, { id: planId }));
    return { scope: this.#scope, plan: { ...plan, ...live }, now };
  }
}

/** Runs a Plan's Steps in order. Gives the seconds after which it wants another look, if it does. */
export async function runPlan(
  services: ExecutorServices,
  whenThereIsRoom: Queue,
  lease: Lease,
): Promise<number | null> {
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
    },
    orderBy: { index: "asc" },
  });
  const run = new PlanRun(services, lease, outline);
  let next: Next = { index: outline.find(({ status }) => status === "pending" || status === "running")?.index ?? 0 };
  while ("index" in next) {
    const index: number = next.index;
    // The turn begins only once the Connection has room, so that nothing read for it grows old in a queue.
    next = await whenThereIsRoom(outline[index]?.connectionId ?? "", () => run.takeTurn(index));
  }
  return next.waitSeconds;
}
