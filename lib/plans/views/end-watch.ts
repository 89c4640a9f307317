import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "@/lib/platform/database/database";

const SHORTEST_PAUSE_MS = 100;
/** With many Plans the pause grows, so that watching takes a fixed small share of the database. */
const PAUSE_MS_A_PLAN = 0.1;
const ENDED = `SELECT "id" FROM "Plan" WHERE "id" = ANY($1) AND "endedAt" IS NOT NULL`;

/** Asks in one query for all who wait on this instance. It polls, because any instance may be the one to end a Plan. */
class EndWatch {
  readonly #database: Database;
  readonly #stopping: AbortSignal;
  /** By Plan. */
  readonly #waiters = new Map<string, Set<() => void>>();
  #isWatching = false;

  constructor(database: Database, stopping: AbortSignal) {
    this.#database = database;
    this.#stopping = stopping;
  }

  wait(planId: string, ms: number): Promise<void> {
    return new Promise((resolve) => {
      const waiters = this.#waiters.get(planId) ?? new Set();
      const wake = (): void => {
        clearTimeout(timer);
        waiters.delete(wake);
        if (waiters.size === 0) this.#waiters.delete(planId);
        resolve();
      };
      const timer = setTimeout(wake, ms);
      this.#waiters.set(planId, waiters.add(wake));
      if (!this.#isWatching) void this.#watch();
    });
  }

  async #watch(): Promise<void> {
    this.#isWatching = true;
    while (this.#waiters.size > 0) {
      await sleep(Math.max(SHORTEST_PAUSE_MS, this.#waiters.size * PAUSE_MS_A_PLAN));
      const ids = [...this.#waiters.keys()];
      const all = ids.map((id) => ({ id }));
      // If the database is gone, each waiter learns so from its own read.
      const over = this.#stopping.aborted
        ? all
        : await this.#database.unsafeSql<{ id: string }>(ENDED, ids).catch(() => all);
      for (const { id } of over) for (const wake of this.#waiters.get(id) ?? []) wake();
    }
    this.#isWatching = false;
  }
}

const watches = new WeakMap<Database, EndWatch>();

/** Resolves when the Plan has ended, `ms` have passed or the server stops. */
export function untilEnded(
  { database, stopping }: { database: Database; stopping: AbortSignal },
  planId: string,
  ms: number,
): Promise<void> {
  const watch = watches.get(database) ?? new EndWatch(database, stopping);
  watches.set(database, watch);
  return watch.wait(planId, ms);
}
