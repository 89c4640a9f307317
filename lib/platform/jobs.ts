import type { Pool } from "pg";
import PgBoss from "pg-boss";
import { isUniqueViolation } from "./database/failures";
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

export class Jobs {
  readonly #boss: PgBoss;
  readonly #handlers: { [Queue in keyof Queues]?: Handler<Queue> } = {};

  private constructor(boss: PgBoss) {
    this.#boss = boss;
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
    for (const queue of QUEUES) await boss.createQueue(queue);
    return new Jobs(boss);
  }

  /** The job commits with `tx` or not at all. This instance handles it at once, and the stored job is for a crash. */
  async enqueue<Queue extends keyof Queues>(tx: Tx, queue: Queue, data: Queues[Queue]): Promise<void> {
    const db: PgBoss.Db = { executeSql: async (sql, values) => ({ rows: await tx.unsafeSql(sql, ...values) }) };
    const job = { ...data, tenantId: tx.tenantId };
    await this.#boss.send(queue, job, { db });
    tx.afterCommit(() => void this.#handlers[queue]?.(job).catch(() => {}));
  }

  async work<Queue extends keyof Queues>(queue: Queue, handle: Handler<Queue>): Promise<void> {
    Object.assign(this.#handlers, { [queue]: handle });
    await this.#boss.work<Job<Queue>>(queue, { batchSize: 200, pollingIntervalSeconds: 1 }, async (jobs) => {
      for (const job of jobs) await handle(job.data);
    });
  }

  stop(): Promise<void> {
    return this.#boss.stop({ timeout: 5_000 });
  }
}
