import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Pool, PoolClient } from "pg";
import { sha256 } from "@/lib/platform/hash";
import { StartupError } from "@/lib/platform/startup-error";

type Migration = { name: string; sql: string };

const MIGRATION_LOCK = 72_707_369;

// Prisma's own table, so that its tools agree with the server about what has been applied.
const CREATE_HISTORY = `CREATE TABLE IF NOT EXISTS _prisma_migrations (
  id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL, finished_at timestamptz,
  migration_name varchar(255) NOT NULL, logs text, rolled_back_at timestamptz,
  started_at timestamptz NOT NULL DEFAULT now(), applied_steps_count integer NOT NULL DEFAULT 0)`;

export function readMigrations(folder: string): Migration[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => entry.name)
    .sort()
    .map((name) => ({ name, sql: readFileSync(join(folder, name, "migration.sql"), "utf8") }));
}

async function pendingOf(client: PoolClient, migrations: Migration[]): Promise<Migration[]> {
  const { rows } = await client.query("SELECT migration_name AS name, checksum FROM _prisma_migrations");
  for (const { name, checksum } of rows) {
    const known = migrations.find((migration) => migration.name === name);
    if (!known) {
      throw new StartupError(`The database has migration ${name}, from a newer Countersign. Run that version.`);
    }
    if (sha256(known.sql) !== checksum) {
      throw new StartupError(`Migration ${name} differs from the one that this database ran. Restore that file.`);
    }
  }
  return migrations.filter((migration) => !rows.some(({ name }) => name === migration.name));
}

/** Instances that start together take turns at the schema. A turn lasts until the caller's transaction ends. */
export async function lockSchema(client: PoolClient): Promise<void> {
  await client.query("SELECT pg_advisory_xact_lock($1)", [MIGRATION_LOCK]);
}

/** Applies what is missing, inside the caller's transaction. */
export async function applyMigrations(client: PoolClient, migrations: Migration[]): Promise<void> {
  await lockSchema(client);
  await client.query(CREATE_HISTORY);
  for (const { name, sql } of await pendingOf(client, migrations)) {
    await client.query(sql);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, now(), 1)`,
      [randomUUID(), sha256(sql), name],
    );
  }
}

/** A transaction for work on the schema and on whole tables, which Prisma cannot do. */
export async function inTransaction<Result>(
  pool: Pool,
  work: (client: PoolClient) => Promise<Result>,
): Promise<Result> {
  const client = await pool.connect();
  try {
    await client.query("BEGIN");
    const result = await work(client);
    await client.query("COMMIT");
    return result;
  } catch (error) {
    // If the connection is lost, `error` says why.
    await client.query("ROLLBACK").catch(() => {});
    throw error;
  } finally {
    client.release();
  }
}

export function migrate(pool: Pool, folder: string): Promise<void> {
  return inTransaction(pool, (client) => applyMigrations(client, readMigrations(folder)));
}
