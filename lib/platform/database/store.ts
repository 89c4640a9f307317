import type pg from "pg";
import type { Config } from "@/lib/platform/config";
import type { Log } from "@/lib/platform/log";
import { openPostgres } from "./postgres";

/** Either database, behind the same driver. */
export interface Store {
  readonly pool: pg.Pool;
  /** Holds the tables. */
  readonly schema: string;
  /** Behind a pooler, two statements may run on different connections of the database. */
  readonly isPooled: boolean;
  /** After this, a look-up takes the database for gone. Null where it must wait its turn for the only connection. */
  readonly lookUpMs: number | null;
  close(): Promise<void>;
}

async function open({ databaseUrl, dataDir }: Pick<Config, "databaseUrl" | "dataDir">, log: Log): Promise<Store> {
  if (databaseUrl) {
    const opened = await openPostgres(databaseUrl);
    return { ...opened, lookUpMs: 4_000, close: () => opened.pool.end() };
  }
  const { openEmbedded } = await import("./embedded/open");
  return { ...(await openEmbedded(dataDir, log)), schema: "public", isPooled: false, lookUpMs: null };
}

export async function openStore(config: Pick<Config, "databaseUrl" | "dataDir">, log: Log): Promise<Store> {
  const store = await open(config, log);
  // A lost connection is an event as well as a failed query, and an event that nobody hears ends the process.
  store.pool.on("error", (error) => log.warn({ cause: error.message }, "A database connection was lost"));
  store.pool.on("connect", (client) => client.on("error", () => {}));
  return store;
}
