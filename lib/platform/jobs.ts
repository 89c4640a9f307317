import { setTimeout as sleep } from "node:timers/promises";
import type { Pool } from "pg";
import PgBoss from "pg-boss";
import { isUniqueViolation } from "./database/failures";
import { inTransaction, lockSchema } from "./database/migrate";
import type { Tx } from "./database/tenant";
import type { Log } from "./log";

/** Each queue and what its jobs say. Rows are the truth: a job only points at one. */
interface Queues {
  plan: { planId: string };
}

export type Job<Queue extends keyof Queues> = Queues[Queue] & { tenantId: string };

/** It may be given the same job more than once. */
type Handler<Queue extends keyof Queues> = (job: Job<Queue>) => Promise<void>;

const QUEUES: readonly (keyof Queues)[] = ["plan"];
const POLL_MS = 1_000;

/** pg-boss takes no lock for this, and two instances that make one queue at the same moment deadlock. */
function createQueues(pool: Pool): Promise<void> {
  return inTransaction(pool, async (client) => {
    await lockSchema(client);
    const boss = new PgBoss({ db: { executeSql: (sql, values) => client.query(sql, values) } });
    for (const queue of QUEUES) await boss.createQueue(queue);
  });
}

export class Jobs {
  readonly #boss: PgBoss;
  readonly #handlers: { [Queue in keyof Queues]?: Handler<Queue> } = {};
  readonly #log: Log;
  readonly #stopping = new AbortController();
  readonly #polling: Promise<void>[] = [];

  private constructor(boss: PgBoss, log: Log) {
    this.#boss = boss;
    this.#log = log;
  }

  static start(pool: Pool, log: Log): Promise<Jobs> {
    // Instances that start together on a new database all make the queue's schema. The losers then find it made.
    return Jobs.#open(pool, log).catch((error) =>
      isUniqueViolation(error) ? Jobs.#open(pool, log) : Promise.reject(error),
    );
  }

  static async #open(pool: Pool, log: Log): Promise<Jobs> {
    const boss = new PgBoss({
      db: { executeSql: (sql, values) => pool.query(sql, values) },
      schedule: false,
      archiveCompletedAfterSeconds: 600,
      deleteAfterHours: 1,
    });
    boss.on("error", (err) => log.warn({ err }, "The job queue had an error"));
    await boss.start();
    await createQueues(pool);
    return new Jobs(boss, log);
  }

  /** The job commits with `tx` or not at all. This instance handles it at once, and the stored job is for a crash. */
  async enqueue<Queue extends keyof Queues>(tx: Tx, queue: Queue, data: Queues[Queue]): Promise<void> {
    const db: PgBoss.Db = { executeSql: async (sql, values) => ({ rows: await tx.unsafeSql(sql, ...values) }) };
    const job = { ...data, tenantId: tx.tenantId };
    await this.#boss.send(queue, job, { db });
    tx.afterCommit(() => void this.#handlers[queue]?.(job).catch(() => {}));
  }

  work<Queue extends keyof Queues>(queue: Queue, handle: Handler<Queue>): void {
    Object.assign(this.#handlers, { [queue]: handle });
    this.#polling.push(this.#poll(queue, handle));
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all(this.#polling);
    await this.#boss.stop({ timeout: 5_000 });
  }

  /** pg-boss's own worker does not wait for `complete`, so a connection lost at that moment would end the process. */
  async #poll<Queue extends keyof Queues>(queue: Queue, handle: Handler<Queue>): Promise<void> {
    const { signal } = this.#stopping;
    while (!signal.aborted) {
      try {
        const jobs = await this.#boss.fetch<Job<Queue>>(queue, { batchSize: 200 });
        for (const job of jobs) await handle(job.data);
        const ids = jobs.map(({ id }) => id);
        if (ids.length > 0) await this.#boss.complete(queue, ids);
      } catch (err) {
        this.#log.warn({ err }, "The job queue had an error");
      }
      await sleep(POLL_MS, undefined, { signal }).catch(() => {});
    }
  }
}
