import { randomUUID } from "node:crypto";
import type { Pool } from "pg";
import PgBoss from "pg-boss";
import { isUniqueViolation } from "./database/failures";
import { inTransaction, lockSchema } from "./database/migrate";
import { plannedOnce } from "./database/planned-once";
import type { Store } from "./database/store";
import type { Enqueue, Queue } from "./database/tenant";
import type { Log } from "./log";
import { repeat } from "./time";

/**
 * A job says only that a tenant has work due, and the rows say what it is. pg-boss hands out jobs strictly in order, so
 * with a job for each Plan an instance could not skip those of a Connection for which it has no room.
 */
type Job = { tenantId: string };

/** The queues of work that comes round by the clock, for all tenants at once. */
type Periodic = "purge" | "pins";

export interface Handler {
  /** SQL that gives a `tenantId` and a `dueAt` for all the work that is left. */
  readonly pending: string;
  /** Starts as much of the tenant's due work as this instance has room for. It may be called at any time, even twice at once. */
  dispatch(tenantId: string): Promise<void>;
}

const POLL_MS = 1_000;
const BATCH_SIZE = 1_000;
/** A job whose instance died while it held it goes back to its queue after this. */
const HOLD_SECONDS = 4;
/** A shorter delay would be stretched too much by leaving it to the poll. */
const OWN_TIMER_BELOW_SECONDS = 5;
/** Most jobs for a far time become needless, as when a Plan is decided. They come up early, and only one is put back. */
const LONGEST_DELAY_SECONDS = 600;
const DAY_SECONDS = 24 * 60 * 60;

/** Under the policy `short`, only one job with a given key waits. */
const FOR_TENANTS = { policy: "short", expireInSeconds: HOLD_SECONDS } as const;
const QUEUES = {
  execute: FOR_TENANTS,
  expire: FOR_TENANTS,
  notify: FOR_TENANTS,
  purge: { retryLimit: 0 },
  pins: { retryLimit: 0 },
} satisfies Record<Queue | Periodic, Omit<PgBoss.Queue, "name">>;

/** Two installations in one database must not take each other's jobs. */
function schemaOf({ schema }: Store): string {
  return schema === "public"
    ? "pgboss"
    : `${schema
        .toLowerCase()
        .replace(/\W|^\d/g, "_")
        .slice(0, 44)}_jobs`;
}

/** pg-boss takes no lock for this, and two instances that make one queue at the same moment deadlock. */
function createQueues(store: Store): Promise<void> {
  return inTransaction(store.pool, async (client) => {
    await lockSchema(client);
    const boss = new PgBoss({
      schema: schemaOf(store),
      db: { executeSql: (sql, values) => client.query(sql, values) },
    });
    for (const [name, options] of Object.entries(QUEUES)) await boss.createQueue(name, { name, ...options });
  });
}

/**
 * Keeps a job waiting for each tenant's earliest pending work. So a change that makes work due earlier must enqueue a
 * job, and one that makes it due later, such as taking or renewing a lease, need not.
 *
 * pg-boss's own worker is not used: it does not wait for `complete`, so a connection lost at that moment would end the
 * process.
 */
export class Jobs {
  readonly #pool: Pool;
  readonly #boss: PgBoss;
  readonly #log: Log;
  readonly #handlers = new Map<Queue, Handler>();
  readonly #loops: (() => Promise<void>)[] = [];
  readonly #warn = (err: unknown): void => this.#log.warn({ err }, "A job had an error, and will be tried again");

  private constructor(store: Store, log: Log) {
    const { pool } = store;
    this.#pool = pool;
    this.#log = log;
    this.#boss = new PgBoss({
      db: { executeSql: (sql, values) => pool.query(sql, values) },
      schema: schemaOf(store),
      schedule: false,
      // The completed job of a period is what keeps other instances from adding another.
      archiveCompletedAfterSeconds: DAY_SECONDS,
      deleteAfterHours: 1,
    });
    this.#boss.on("error", this.#warn);
  }

  static start(store: Store, log: Log): Promise<Jobs> {
    // Instances that start together on a new database all make the queue's schema. The losers then find it made.
    return Jobs.#open(store, log).catch((error) =>
      isUniqueViolation(error) ? Jobs.#open(store, log) : Promise.reject(error),
    );
  }

  static async #open(store: Store, log: Log): Promise<Jobs> {
    const jobs = new Jobs(store, log);
    await jobs.#boss.start();
    await createQueues(store);
    // pg-boss itself does this only every two minutes.
    jobs.#repeat(HOLD_SECONDS * 1000, () => jobs.#boss.expire());
    return jobs;
  }

  /** This instance dispatches as soon as the delay is over. The stored job is for what it has no room for, and for a crash. */
  readonly enqueue: Enqueue = async (tx, queue, seconds) => {
    const { tenantId } = tx;
    const db: PgBoss.Db = {
      executeSql: async (sql, values) => ({ rows: await tx.unsafeSql(plannedOnce(sql), ...values) }),
    };
    const startAfter = Math.min(seconds, LONGEST_DELAY_SECONDS).toFixed(3);
    // A key of its own: a job that is waiting already could be handled before `tx` commits.
    await this.#boss.send(queue, { tenantId }, { db, startAfter, singletonKey: randomUUID() });
    const dispatch = (): void => void this.#handlers.get(queue)?.dispatch(tenantId).catch(this.#warn);
    if (seconds <= 0) tx.afterCommit(dispatch);
    else if (seconds < OWN_TIMER_BELOW_SECONDS) tx.afterCommit(() => setTimeout(dispatch, seconds * 1000 + 5).unref());
  };

  /** Handles a queue's jobs. The sweep, now and every `sweepSeconds`, makes again any job that was lost. */
  async work(queue: Queue, sweepSeconds: number, handler: Handler): Promise<void> {
    const sweep = (): Promise<void> => this.#enqueuePending(queue, handler, null);
    await sweep();
    this.#handlers.set(queue, handler);
    this.#repeat(Math.min(sweepSeconds, DAY_SECONDS) * 1000, sweep);
    this.#repeat(POLL_MS, () => this.#poll(queue, handler));
  }

  /** Runs `work` once in each period, on whichever instance comes first. */
  every(queue: Periodic, seconds: number, work: () => Promise<void>): void {
    const period = Math.min(seconds, DAY_SECONDS);
    this.#repeat(period * 1000, async () => {
      await this.#boss.sendThrottled(queue, {}, {}, period);
      const ids = (await this.#boss.fetch(queue, { batchSize: BATCH_SIZE })).map(({ id }) => id);
      if (ids.length > 0) await work().then(() => this.#boss.complete(queue, ids));
    });
  }

  async stop(): Promise<void> {
    this.#handlers.clear();
    await Promise.all(this.#loops.map((stop) => stop()));
    await this.#boss.stop({ timeout: 5_000 });
  }

  #repeat(ms: number, work: () => Promise<void>): void {
    this.#loops.push(repeat(ms, work, this.#warn));
  }

  async #poll(queue: Queue, handler: Handler): Promise<void> {
    const jobs = await this.#boss.fetch<Job>(queue, { batchSize: BATCH_SIZE });
    if (jobs.length === 0) return;
    const tenantIds = [...new Set(jobs.map(({ data }) => data.tenantId))];
    for (const tenantId of tenantIds) await handler.dispatch(tenantId).catch(this.#warn);
    // Work that found no room here is still due, so its job goes at once to the next instance that polls.
    await this.#enqueuePending(queue, handler, tenantIds);
    const ids = jobs.map(({ id }) => id);
    await this.#boss.deleteJob(queue, ids);
  }

  /** Gives these tenants, or all, a job for their earliest pending work, unless they have it. */
  async #enqueuePending(name: Queue, { pending }: Handler, tenantIds: string[] | null): Promise<void> {
    const { rows } = await this.#pool.query<Job & { dueAt: Date; startAfter: Date }>(
      `SELECT "tenantId", min("dueAt") AS "dueAt",
         GREATEST(now(), LEAST(min("dueAt"), now() + make_interval(secs => $2))) AS "startAfter"
       FROM (${pending}) AS pending WHERE $1::text[] IS NULL OR "tenantId" = ANY($1) GROUP BY 1 ORDER BY 1`,
      [tenantIds, LONGEST_DELAY_SECONDS],
    );
    const jobs = rows.map(({ tenantId, dueAt, startAfter }) => ({
      name,
      data: { tenantId },
      startAfter,
      singletonKey: `${tenantId} ${dueAt.getTime()}`,
    }));
    if (jobs.length > 0) await this.#boss.insert(jobs);
  }
}
