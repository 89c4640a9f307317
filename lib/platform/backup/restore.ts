import { join } from "node:path";
import type { Pool, PoolClient } from "pg";
import { applyMigrations, inTransaction, readMigrations } from "@/lib/platform/database/migrate";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import { StartupError } from "@/lib/platform/startup-error";
import { damaged, type Line, readLines } from "./file";
import { tablesOf } from "./tables";

const BATCH_CHARACTERS = 1_000_000;

/** Tables may then be filled in any order, and no trigger counts a row twice. Neither needs a superuser. */
async function withoutLinks<Result>(client: PoolClient, work: () => Promise<Result>): Promise<Result> {
  const { rows } = await client.query(`
    SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS off,
           format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS on
    FROM pg_constraint WHERE contype = 'f' AND connamespace = current_schema()::regnamespace
    UNION ALL
    SELECT format('ALTER TABLE %s DISABLE TRIGGER USER', oid::regclass), format('ALTER TABLE %s ENABLE TRIGGER USER', oid::regclass)
    FROM pg_class WHERE relkind IN ('r', 'p') AND relnamespace = current_schema()::regnamespace`);
  for (const row of rows) await client.query(row.off);
  const result = await work();
  for (const row of rows) await client.query(row.on);
  return result;
}

/** Gives the number of rows, or null if the lines do not fit the tables or end early. */
async function load(client: PoolClient, lines: AsyncIterable<Line>): Promise<number | null> {
  const tables = await tablesOf(client);
  let [table, size, count, expected] = ["", 0, 0, -1];
  const batch: string[] = [];
  async function flush(): Promise<void> {
    [size, count] = [0, count + batch.length];
    if (batch.length === 0) return;
    const rows = `unnest($1::${table}[])`;
    if (table === '"Call"') await client.query(`SELECT add_call_days(array_agg("id")) FROM ${rows}`, [batch]);
    await client.query(`INSERT INTO ${table} SELECT * FROM ${rows}`, [batch.splice(0)]);
  }
  for await (const line of lines) {
    if (typeof line === "string") {
      batch.push(line);
      size += line.length;
      if (size > BATCH_CHARACTERS) await flush();
      continue;
    }
    await flush();
    if ("rows" in line) expected = line.rows;
    else if ("table" in line && tables.get(line.table)?.join() === line.columns.join()) {
      table = client.escapeIdentifier(line.table);
      // A migration may have put rows there.
      await client.query(`DELETE FROM ${table}`);
    } else return null;
  }
  return count === expected ? count : null;
}

/** Fills an empty database of either kind, all or nothing. It migrates as far as the backup had, loads, and migrates on. */
export function restore(pool: Pool, file: string): Promise<{ rows: number; takenAt: string }> {
  return inTransaction(pool, async (client) => {
    await client.query("SET LOCAL idle_in_transaction_session_timeout = 0");
    const lines = readLines(file);
    const { value: header } = await lines.next();
    if (typeof header !== "object" || !("countersign_backup" in header)) throw damaged(file);
    if ((await tablesOf(client)).size > 0) {
      throw new StartupError(
        "The database is not empty, and a restore overwrites nothing. Give a new --data-dir, or a new database in DATABASE_URL.",
      );
    }
    const all = readMigrations(join(PACKAGE_ROOT, "prisma/migrations"));
    const then = all.filter(({ name }) => header.migrations.includes(name));
    if (then.length < header.migrations.length) {
      throw new StartupError(
        `${file}: It is from Countersign ${header.version}, which is newer. Restore it with that version.`,
      );
    }
    await applyMigrations(client, then);
    const rows = await withoutLinks(client, async () => (await load(client, lines)) ?? Promise.reject(damaged(file)));
    await applyMigrations(client, all);
    return { rows, takenAt: header.created_at };
  });
}

/** For a restore that leaves no trace in the database. The next server to start treats it as it treats any other. */
export async function declareRestored(pool: Pool): Promise<void> {
  await pool.query('DELETE FROM "Provenance"');
}
