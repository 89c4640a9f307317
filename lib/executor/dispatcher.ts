import { repeat } from "@/lib/platform/time";
import { Lease, LeaseLost } from "./lease";
import { recoverFromRestore } from "./restored";
import { runPlan } from "./run-plan";
import type { ExecutorServices } from "./step-context";

/** A Plan that this instance runs. It counts against the Connection of its present Step. */
type Worker = { connectionId: string; lease: Lease | null; done?: Promise<void> };

const PENDING = `SELECT "tenantId", "dueAt" FROM "Plan" WHERE "dueAt" IS NOT NULL`;

/** Stored times are rounded to the millisecond, so one that was "now" may lie just ahead. */
const NEXT_PLANS = `
  SELECT "id", "nextConnectionId" FROM "Plan"
  WHERE "tenantId" = $1 AND "dueAt" <= now() + interval '1 millisecond' AND ($2 OR "leaseToken" IS NULL)
    AND "id" <> ALL($3) AND "nextConnectionId" <> ALL($4)
  ORDER BY "decidedAt", "id" LIMIT $5`;

/** Starts a worker for each due Plan that this instance has room for, in order of approval. The rest stay unclaimed. */
export class Dispatcher {
  readonly #services: ExecutorServices;
  /** By tenant, then by Plan. */
  readonly #workers = new Map<string, Map<string, Worker>>();
  /** Since when the database has answered, by this process's clock. Null while it does not. */
  #reachableSince: number | null = Number.NEGATIVE_INFINITY;
  #stopRenewing = (): Promise<void> => Promise.resolve();

  constructor(services: ExecutorServices) {
    this.#services = services;
  }

  async start(): Promise<void> {
    const { jobs, config } = this.#services;
    const { lease_seconds, sweep_seconds } = config.limits;
    await recoverFromRestore(this.#services);
    await jobs.work("execute", sweep_seconds, { pending: PENDING, dispatch: (tenantId) => this.#dispatch(tenantId) });
    this.#stopRenewing = repeat((lease_seconds * 1000) / 4, () => this.#renew(), this.#onUnreachable);
  }

  /** Lets the Steps in flight finish, and hands their Plans back. `stopping` must have been aborted. */
  async stop(): Promise<void> {
    await Promise.all(this.#allWorkers().map(({ done }) => done));
    await this.#stopRenewing();
  }

  #allWorkers(): Worker[] {
    return [...this.#workers.values()].flatMap((workers) => [...workers.values()]);
  }

  #workersOf(tenantId: string): Map<string, Worker> {
    return this.#workers.get(tenantId) ?? new Map();
  }

  #fullConnections(tenantId: string): string[] {
    const counts = new Map<string, number>();
    for (const { connectionId } of this.#workersOf(tenantId).values())
      counts.set(connectionId, (counts.get(connectionId) ?? 0) + 1);
    return [...counts].flatMap(([id, count]) => (count < this.#services.config.limits.connection_writes ? [] : id));
  }

  /** This asks the database even with no lease to renew, so that an idle instance also learns of an outage. */
  async #renew(): Promise<void> {
    const leases = this.#allWorkers().flatMap(({ lease }) => lease ?? []);
    await Lease.renew(this.#services, leases);
    this.#reachableSince ??= performance.now();
  }

  readonly #onUnreachable = (err: unknown): void => {
    this.#reachableSince = null;
    this.#services.log.warn({ err }, "The dispatcher could not reach the database, and will try again");
  };

  async #dispatch(tenantId: string): Promise<void> {
    const { database, config, stopping } = this.#services;
    const { lease_seconds, tenant_steps } = config.limits;
    const room = (): number => (stopping.aborted ? 0 : tenant_steps - this.#workersOf(tenantId).size);
    for (let limit = room(); limit > 0; limit = room()) {
      // After an outage every lease looks lost. Its holder, who may have an answer to store, gets time to renew it.
      const mayTakeOver = performance.now() - (this.#reachableSince ?? Infinity) > lease_seconds * 500;
      const running = [...this.#workersOf(tenantId).keys()];
      const values = [tenantId, mayTakeOver, running, this.#fullConnections(tenantId), limit];
      const plans = await database.unsafeSql<{ id: string; nextConnectionId: string }>(NEXT_PLANS, ...values);
      for (const { id, nextConnectionId } of plans) {
        const hasRoom = room() > 0 && !this.#fullConnections(tenantId).includes(nextConnectionId);
        if (hasRoom && !this.#workersOf(tenantId).has(id)) this.#startWorker(tenantId, id, nextConnectionId);
      }
      // A full answer may have ended before the Plans of another Connection.
      if (plans.length < limit) return;
    }
  }

  #startWorker(tenantId: string, planId: string, connectionId: string): void {
    const { log, reach } = this.#services;
    const workers = this.#workersOf(tenantId);
    const worker: Worker = { connectionId, lease: null };
    this.#workers.set(tenantId, workers.set(planId, worker));

    const refill = (): void => void this.#dispatch(tenantId).catch(this.#onUnreachable);
    const moveTo = (next: string): boolean => {
      if (next === worker.connectionId) return true;
      if (this.#fullConnections(tenantId).includes(next)) return false;
      worker.connectionId = next;
      refill();
      return true;
    };
    const run = async (): Promise<void> => {
      await reach("plan_approved", planId);
      worker.lease = await Lease.claim(this.#services, tenantId, planId);
      if (worker.lease) await runPlan(this.#services, worker.lease, moveTo);
    };
    worker.done = run()
      .finally(() => {
        workers.delete(planId);
        if (workers.size === 0) this.#workers.delete(tenantId);
      })
      // After an error the room is left to the next job, or a claim that keeps failing would be tried without a pause.
      .then(refill, (err) => {
        if (!(err instanceof LeaseLost)) log.error({ err, plan_id: planId }, "A Plan broke off, and will be resumed");
      });
  }
}
