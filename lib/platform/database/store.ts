import pg from "pg";
import type { Config } from "@/lib/platform/config";
import type { Log } from "@/lib/platform/log";
import { StartupError } from "@/lib/platform/startup-error";

/** Either database, behind the same driver. */
export interface Store {
  readonly pool: pg.Pool;
  close(): Promise<void>;
}

async function openPostgres(url: string): Promise<Store> {
  const pool = new pg.Pool({
    connectionString: url,
    max: 20,
    connectionTimeoutMillis: 5_000,
    // A database that stops answering must give an error, not a hang.
    query_timeout: 60_000,
    keepAlive: true,
    // Prisma's driver takes every time for UTC, so in any other zone leases and deadlines would be off by hours.
    onConnect: (client) => client.query("SET TIME ZONE 'UTC'"),
    // Frees the locks of an instance that froze, or lost its network, inside a transaction.
    idle_in_transaction_session_timeout: 15_000,
  });
  try {
    await pool.query("SELECT 1");
  } catch (error) {
    await pool.end();
    const { message, code } = error as NodeJS.ErrnoException;
    throw new StartupError(`Cannot connect to PostgreSQL: ${message || code}. Check DATABASE_URL and that it runs.`);
  }
  return { pool, close: () => pool.end() };
}

export async function openStore(config: Pick<Config, "databaseUrl" | "dataDir">, log: Log): Promise<Store> {
  const store = config.databaseUrl
    ? await openPostgres(config.databaseUrl)
    : await (await import("./embedded")).openEmbedded(config.dataDir);
  // A lost connection is an event as well as a failed query, and an event that nobody hears ends the process.
  store.pool.on("error", (error) => log.warn({ cause: error.message }, "A database connection was lost"));
  store.pool.on("connect", (client) => client.on("error", () => {}));
  return store;
}
