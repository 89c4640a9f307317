import type { Database } from "@/lib/platform/database/database";
import type { Prisma } from "@/lib/platform/database/rows";
import { vacuum } from "@/lib/platform/database/vacuum";
import type { Services } from "@/lib/services";
import { purgeCalls, purgeChains } from "./purge-events";
import { RunPurger } from "./purge-runs";
import { purgeKeptReads, purgePlanValues } from "./purge-values";

const AT_ONCE = 1_000;

/** Tables whose rows are of no use past the time in this column. */
const EXPIRING: Partial<Record<Prisma.ModelName, string>> = {
  BrowserSession: "expiresAt",
  ConnectLink: "expiresAt",
  GrantSecret: "expiresAt",
  Notice: "expiresAt",
  PasswordReset: "expiresAt",
  SlackCode: "expiresAt",
  SlackMessage: "expiresAt",
  SlackRequest: "expiresAt",
  Throttle: "expire",
};

async function* purgeExpired(database: Database, table: string, column: string, before: Date): AsyncGenerator<number> {
  const isOver = `"${column}" < $1`;
  const sql = `DELETE FROM "${table}" WHERE ${isOver}
    AND ctid = ANY(ARRAY(SELECT ctid FROM "${table}" WHERE ${isOver} LIMIT ${AT_ONCE})) RETURNING 1`;
  for (let count = AT_ONCE; count === AT_ONCE; yield count) count = (await database.unsafeSql(sql, before)).length;
}

/** Deletes what is past its time, in small batches between which requests are served. */
export function startPurging({ config, database, jobs, log, stopping }: Services): void {
  const { limits } = config;
  const runs = new RunPurger(database);
  const ago = (seconds: number): Date => new Date(Math.max(0, Date.now() - seconds * 1000));

  const warn = (err: unknown): void => log.warn({ err }, "Old rows could not be purged, and will be tried again");

  async function run(what: string, batches: AsyncGenerator<number>): Promise<void> {
    if (stopping.aborted) return;
    let rows = 0;
    for await (const count of batches) {
      rows += count;
      if (stopping.aborted) break;
    }
    if (rows > 0) log.info({ what, rows }, "Purged old rows");
  }

  async function round(): Promise<void> {
    // For a while, whoever comes late is told that a thing has ended, and not that it never was.
    const ended = ago(limits.ended_seconds);
    const purges: Record<string, AsyncGenerator<number>> = {
      calls: purgeCalls(database, ago(limits.read_audit_seconds)),
      ...(Number.isFinite(limits.audit_seconds) && { events: purgeChains(database, ago(limits.audit_seconds)) }),
      Run: runs.purge(ended),
    };
    for (const [table, column] of Object.entries(EXPIRING))
      purges[table] = purgeExpired(database, table, column, ended);
    purges.Handle = purgeKeptReads(database);
    purges.values = purgePlanValues(database, warn);
    if (config.databaseUrl === null) purges.vacuum = vacuum(database);

    for (const [what, batches] of Object.entries(purges)) await run(what, batches).catch(warn);
  }
  jobs.every("purge", limits.clearing_seconds, round);
}
