import type { Pool } from "pg";
import PgBoss from "pg-boss";
import type { Tx } from "./database/tenant";
import type { Log } from "./log";

/** Each queue and what its jobs say. Rows are the truth: a job only points at one. */
interface Queues {
  plan: { planId: string };
}

export type Job<Queue extends keyof Queues> = Queues[Queue] & { tenantId: string };

const QUEUES: readonly (keyof Queues)[] = ["plan"];

export class Jobs {
  readonly #boss: PgBoss;
  readonly #workers = new Map<string, string>();

  private constructor(boss: PgBoss) {
    this.#boss = boss;
  }

  static async start(pool: Pool, log: Log): Promise<Jobs> {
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

  /** The job commits with `tx` or not at all. This instance's worker is woken at once; others poll. */
  async enqueue<Queue extends keyof Queues>(tx: Tx, queue: Queue, data: Queues[Queue]): Promise<void> {
    const db: PgBoss.Db = { executeSql: async (sql, values) => ({ rows: await tx.unsafeSql(sql, ...values) }) };
    await this.#boss.send(queue, { ...data, tenantId: tx.tenantId }, { db });
    tx.afterCommit(() => {
      const worker = this.#workers.get(queue);
      if (worker) this.#boss.notifyWorker(worker);
    });
  }

  async work<Queue extends keyof Queues>(queue: Queue, handle: (job: Job<Queue>) => Promise<void>): Promise<void> {
    const worker = await this.#boss.work<Job<Queue>>(queue, { batchSize: 50, pollingIntervalSeconds: 1 }, (jobs) =>
      Promise.all(jobs.map((job) => handle(job.data))),
    );
    this.#workers.set(queue, worker);
  }

  async stop(): Promise<void> {
    this.#workers.clear();
    await this.#boss.stop({ timeout: 5_000 });
  }
}
