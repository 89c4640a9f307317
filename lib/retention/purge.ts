import type { Database } from "@/lib/platform/database/database";
import type { Prisma } from "@/lib/platform/database/rows";
import { vacuum } from "@/lib/platform/database/vacuum";
import { repeat } from "@/lib/platform/time";
import type { Services } from "@/lib/services";
import { purgeCalls, purgeChains } from "./purge-events";
import { RunPurger } from "./purge-runs";

const AT_ONCE = 1_000;
const DAY_MS = 24 * 60 * 60 * 1000;

/** Tables whose rows are of no use past the time in this column. */
const EXPIRING: Partial<Record<Prisma.ModelName, string>> = {
  BrowserSession: "expiresAt",
  ConnectLink: "expiresAt",
  GrantSecret: "expiresAt",
  Notice: "expiresAt",
  PasswordReset: "expiresAt",
  Throttle: "expire",
};

async function* purgeExpired(database: Database, table: string, column: string, before: Date): AsyncGenerator<number> {
  const isOver = `"${column}" < $1`;
  const sql = `DELETE FROM "${table}" WHERE ${isOver}
    AND ctid = ANY(ARRAY(SELECT ctid FROM "${table}" WHERE ${isOver} LIMIT ${AT_ONCE})) RETURNING 1`;
  for (let count = AT_ONCE; count === AT_ONCE; yield count) count = (await database.unsafeSql(sql, before)).length;
}

/** Deletes what is past its time, in small batches between which requests are served. The result stops it. */
export function startPurging({ config, database, log, stopping }: Services): () => Promise<void> {
  const { limits } = config;
  const runs = new RunPurger(database);
  const ago = (seconds: number): Date => new Date(Math.max(0, Date.now() - seconds * 1000));

  const warn = (err: unknown): void => log.warn({ err }, "Old rows could not be cleared, and will be tried again");

  async function carryOut(what: string, chore: AsyncGenerator<number>): Promise<void> {
    if (stopping.aborted) return;
    let rows = 0;
    for await (const count of chore) {
      rows += count;
      if (stopping.aborted) break;
    }
    if (rows > 0) log.info({ what, rows }, "Cleared old rows");
  }

  async function round(): Promise<void> {
    // For a while, whoever comes late is told that a thing has ended, and not that it never was.
    const ended = ago(limits.ended_seconds);
    const chores: Record<string, AsyncGenerator<number>> = {
      calls: purgeCalls(database, ago(limits.read_audit_seconds)),
      ...(Number.isFinite(limits.audit_seconds) && { events: purgeChains(database, ago(limits.audit_seconds)) }),
      Run: runs.clear(ended),
    };
    for (const [table, column] of Object.entries(EXPIRING))
      chores[table] = purgeExpired(database, table, column, ended);
    if (config.databaseUrl === null) chores.vacuum = vacuum(database);

    for (const [what, chore] of Object.entries(chores)) await carryOut(what, chore).catch(warn);
  }
  return repeat(Math.min(limits.clearing_seconds * 1000, DAY_MS), round, warn);
}
