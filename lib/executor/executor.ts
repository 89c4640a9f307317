import { expireIfOverdue } from "@/lib/plans/lifecycle/transitions";
import { lockPlan } from "@/lib/plans/plan";
import { repeat } from "@/lib/platform/time";
import { Lanes } from "@/lib/upstream/lanes";
import { Lease, LeaseLost } from "./lease";
import { recoverFromRestore } from "./restored";
import { type Queue, runPlan } from "./run-plan";
import type { ExecutorServices } from "./step-context";

const SWEEP_EVERY_MS = 1_000;
const SWEEP_BATCH = 200;
/** A shorter wait would be stretched too much by leaving it to the sweep. */
const OWN_TIMER_BELOW_SECONDS = 5;

/** Carries out approved Plans. Jobs make it prompt; the sweep makes it certain. */
export class Executor {
  readonly #services: ExecutorServices;
  readonly #connections: Lanes;
  readonly #tenants: Lanes;
  readonly #running = new Map<Lease, Promise<void>>();
  /** Since when the database has answered, by this process's clock. Null while it does not. */
  #reachableSince: number | null = Number.NEGATIVE_INFINITY;
  #stopSweeping = (): Promise<void> => Promise.resolve();
  #stopRenewing = (): Promise<void> => Promise.resolve();

  constructor(services: ExecutorServices) {
    this.#services = services;
    this.#connections = new Lanes(services.config.limits.connection_writes);
    this.#tenants = new Lanes(services.config.limits.tenant_steps);
  }

  async start(): Promise<void> {
    const { jobs, config, log } = this.#services;
    await recoverFromRestore(this.#services);
    const warn = (err: unknown): void => {
      this.#reachableSince = null;
      log.warn({ err }, "The executor could not reach the database, and will try again");
    };
    const renew = (): Promise<void> => Lease.renew(this.#services, [...this.#running.keys()]);
    this.#stopRenewing = repeat((config.limits.lease_seconds * 1000) / 4, renew, warn);
    this.#stopSweeping = repeat(SWEEP_EVERY_MS, () => this.#sweep(), warn);
    jobs.work("plan", ({ tenantId, planId }) => this.#takeUp(tenantId, planId));
  }

  /** Lets the Steps in flight finish, and hands their Plans back. `stopping` must have been aborted. */
  async stop(): Promise<void> {
    await this.#stopSweeping();
    while (this.#running.size > 0) await Promise.all(this.#running.values());
    await this.#stopRenewing();
  }

  /** Resolves once the Plan is claimed. It then runs beside the others, so that a slow App holds up no job. */
  async #takeUp(tenantId: string, planId: string): Promise<void> {
    const { log, stopping } = this.#services;
    await this.#services.reach("plan_approved", planId);
    const lease = stopping.aborted ? null : await Lease.claim(this.#services, tenantId, planId);
    if (!lease) return;
    const queue: Queue = (id, turn) => this.#connections.run(id, () => this.#tenants.run(tenantId, turn));
    const run = runPlan(this.#services, queue, lease)
      .then((seconds) => {
        if (seconds === null || seconds >= OWN_TIMER_BELOW_SECONDS) return;
        // If this fails, the sweep comes by.
        setTimeout(() => this.#takeUp(tenantId, planId).catch(() => {}), seconds * 1000 + 5).unref();
      })
      .catch((err) => {
        if (!(err instanceof LeaseLost))
          log.error({ err, plan_id: planId }, "A Plan broke off, and resumes when its lease ends");
      })
      .finally(() => this.#running.delete(lease));
    this.#running.set(lease, run);
  }

  /** Takes up Plans whose job, worker or wait is over, with tenants taking turns, and expires those that nobody decided. */
  async #sweep(): Promise<void> {
    const { database, config } = this.#services;
    // After an outage every lease looks lost. Its holder, who may have an answer to store, gets time to renew it.
    const mayTakeOver = performance.now() - (this.#reachableSince ?? Infinity) > config.limits.lease_seconds * 500;
    type Found = { tenantId: string; id: string }[];
    const due = await database.unsafe.$queryRaw<Found>`
      SELECT "tenantId", "id" FROM "Plan" WHERE "dueAt" <= now() AND (${mayTakeOver} OR "leaseToken" IS NULL)
      ORDER BY row_number() OVER (PARTITION BY "tenantId" ORDER BY "dueAt"), "dueAt" LIMIT ${SWEEP_BATCH}`;
    this.#reachableSince ??= performance.now();
    for (const { tenantId, id } of due) await this.#takeUp(tenantId, id);

    const overdue = await database.unsafe.$queryRaw<Found>`
      SELECT "tenantId", "id" FROM "Plan" WHERE "approval" = 'awaiting' AND "expiresAt" <= now() LIMIT ${SWEEP_BATCH}`;
    for (const { tenantId, id } of overdue) {
      await database.forTenant(tenantId).transaction(async (tx) => expireIfOverdue(await lockPlan(tx, id)));
    }
  }
}
