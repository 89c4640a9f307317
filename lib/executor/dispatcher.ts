import { repeat } from "@/lib/platform/time";
import { Lease, LeaseLost } from "./lease";
import { recoverFromRestore } from "./restored";
import { type MoveTo, runPlan } from "./run-plan";
import type { ExecutorServices } from "./step-context";

/** A Plan that this instance runs. It counts against the Connection of its present Step. */
type Worker = { connectionId: string; lease: Lease | null; done?: Promise<void> };

const PENDING = `SELECT "tenantId", "dueAt" FROM "Plan" WHERE "dueAt" IS NOT NULL`;

/** `room` is how many more Plans the Connection's own limit allows, on all instances. Null where it has none. */
type NextPlan = { id: string; nextConnectionId: string; room: number | null };

/** Stored times are rounded to the millisecond, so one that was "now" may lie just ahead. */
const NEXT_PLANS = `
  WITH leased AS (
    SELECT "nextConnectionId" AS "id", count(*)::int AS "plans" FROM "Plan"
    WHERE "tenantId" = $1 AND "leaseToken" IS NOT NULL AND "dueAt" IS NOT NULL AND ("dueAt" > now() OR NOT $2) GROUP BY 1)
  SELECT p."id", p."nextConnectionId", c."writeLimit" - COALESCE(leased."plans", 0) AS "room" FROM "Plan" p
  LEFT JOIN "Connection" c ON c."id" = p."nextConnectionId" LEFT JOIN leased ON leased."id" = c."id"
  WHERE p."tenantId" = $1 AND "dueAt" <= now() + interval '1 millisecond' AND ($2 OR "leaseToken" IS NULL)
    AND p."id" <> ALL($3) AND "nextConnectionId" <> ALL($4)
    AND (c."writeLimit" IS NULL OR c."writeLimit" > COALESCE(leased."plans", 0))
  ORDER BY "decidedAt", p."id" LIMIT $5`;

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
    const skipped = new Set<string>();
    for (let limit = room(); limit > 0; limit = room()) {
      // After an outage every lease looks lost. Its holder, who may have an answer to store, gets time to renew it.
      const mayTakeOver = performance.now() - (this.#reachableSince ?? Infinity) > lease_seconds * 500;
      const running = [...this.#workersOf(tenantId).keys()];
      const values = [tenantId, mayTakeOver, running, [...skipped, ...this.#fullConnections(tenantId)], limit];
      const plans = await database.unsafeSql<NextPlan>(NEXT_PLANS, ...values);
      for (const plan of plans) {
        if (room() > 0 && this.#hasRoomFor(tenantId, plan)) this.#startWorker(tenantId, plan);
        else if (plan.room !== null) skipped.add(plan.nextConnectionId);
      }
      // A full answer may have ended before the Plans of another Connection.
      if (plans.length < limit) return;
    }
  }

  #hasRoomFor(tenantId: string, { id, nextConnectionId, room }: NextPlan): boolean {
    const workers = this.#workersOf(tenantId);
    if (workers.has(id) || this.#fullConnections(tenantId).includes(nextConnectionId)) return false;
    // The database does not count those that are still claiming their Plan.
    const claiming = [...workers.values()].filter(
      ({ connectionId, lease }) => connectionId === nextConnectionId && !lease,
    );
    return room === null || claiming.length < room;
  }

  #startWorker(tenantId: string, { id: planId, nextConnectionId: connectionId, room }: NextPlan): void {
    const { log, reach } = this.#services;
    const workers = this.#workersOf(tenantId);
    const worker: Worker = { connectionId, lease: null };
    this.#workers.set(tenantId, workers.set(planId, worker));

    const refill = (): void => void this.#dispatch(tenantId).catch(this.#onUnreachable);
    const moveTo: MoveTo = (next, isLimited) => {
      if (next === worker.connectionId) return true;
      // A place under a Connection's own limit is taken and given back only through the queue.
      if (room !== null || isLimited || this.#fullConnections(tenantId).includes(next)) return false;
      worker.connectionId = next;
      refill();
      return true;
    };
    const run = async (): Promise<void> => {
      await reach("plan_approved", planId);
      worker.lease = await Lease.claim(this.#services, tenantId, planId, room === null ? null : connectionId);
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
