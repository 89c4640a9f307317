import { randomBytes } from "node:crypto";
import { readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { findPostgres, freePort } from "./programs";
import { Workspace } from "./workspace";

export interface Postgres {
  /** The superuser's address, on the `postgres` database. */
  url: string;
  /** Makes an empty database and gives its address. */
  createDatabase(): Promise<string>;
  /** Drops every connection, and comes back with the same data at the same address. */
  restart(): Promise<void>;
  /** Stops every process of the cluster for this long. No connection is closed. */
  freeze(ms: number): Promise<void>;
  stop(): Promise<void>;
}

/** A throwaway cluster on loopback. */
export async function startPostgres({ fsync } = { fsync: false }): Promise<Postgres> {
  const postgres = findPostgres();
  if (!postgres) throw new Error("PostgreSQL was not found. Install it, or set POSTGRES_BIN.");
  const workspace = new Workspace("postgres");
  try {
    return await startCluster(realpathSync(postgres), workspace, fsync);
  } catch (error) {
    await workspace.remove();
    throw error;
  }
}

/** Makes a database with a name of its own on the server at `adminUrl`, and gives its address. */
export async function createDatabase(adminUrl: string, template = "template1"): Promise<string> {
  const name = `test_${randomBytes(8).toString("hex")}`;
  await execute(adminUrl, `CREATE DATABASE ${name} TEMPLATE ${template}`);
  const url = new URL(adminUrl);
  url.pathname = `/${name}`;
  return url.href;
}

async function startCluster(postgres: string, workspace: Workspace, fsync: boolean): Promise<Postgres> {
  const data = join(workspace.folder, "data");
  const password = randomBytes(16).toString("hex");
  await workspace.run(join(dirname(postgres), "initdb"), [
    `--pgdata=${data}`,
    "--username=postgres",
    `--pwfile=${workspace.write("password", password)}`,
    "--auth=scram-sha-256",
    "--encoding=UTF8",
    "--no-sync",
  ]);

  const port = await freePort();
  const url = `postgresql://postgres:${password}@127.0.0.1:${port}/postgres`;
  // fsync guards against a crash of the machine, which no test outlives. The bench pays for it.
  const flushing = [`--fsync=${fsync}`, `--full_page_writes=${fsync}`];
  const settings = ["--listen_addresses=127.0.0.1", "--unix_socket_directories=", ...flushing];
  const serve = (): Promise<void> =>
    workspace.serve(postgres, ["-D", data, `--port=${port}`, "--max_connections=300", ...settings], {
      isReady: () => execute(url, "SELECT 1").then(() => true),
      // TERM would wait for every client to leave.
      stopSignal: "INT",
    });
  await serve();

  async function freeze(ms: number): Promise<void> {
    const parent = Number.parseInt(readFileSync(join(data, "postmaster.pid"), "utf8"), 10);
    const children = (await execute(url, "SELECT pid FROM pg_stat_activity")).map(({ pid }) => pid);
    const signal = (name: string): void => {
      for (const pid of [parent, ...children]) {
        try {
          process.kill(pid, name);
        } catch {
          // Its connection has ended meanwhile.
        }
      }
    };
    signal("SIGSTOP");
    await sleep(ms);
    signal("SIGCONT");
  }

  return { url, createDatabase: () => createDatabase(url), restart: serve, freeze, stop: () => workspace.remove() };
}

async function execute(connectionString: string, sql: string): Promise<pg.QueryResultRow[]> {
  const client = new pg.Client({ connectionString, connectionTimeoutMillis: 10_000 });
  await client.connect();
  try {
    return (await client.query(sql)).rows;
  } finally {
    await client.end();
  }
}
