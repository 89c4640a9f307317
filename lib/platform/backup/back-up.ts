import type { Pool, PoolClient } from "pg";
import { inTransaction } from "@/lib/platform/database/migrate";
import { VERSION } from "@/lib/platform/package-root";
import { type Line, writeLines } from "./file";
import { NOT_BACKED_UP, tablesOf } from "./tables";

const ROWS_AT_ONCE = 200;

async function* rowsOf(client: PoolClient, table: string): AsyncIterable<string> {
  await client.query(`DECLARE backup CURSOR FOR SELECT (t.*)::text AS row FROM ${client.escapeIdentifier(table)} t`);
  for (let isFull = true; isFull; ) {
    const { rows } = await client.query(`FETCH ${ROWS_AT_ONCE} FROM backup`);
    yield* rows.map(({ row }) => row);
    isFull = rows.length === ROWS_AT_ONCE;
  }
  await client.query("CLOSE backup");
}

/** Writes all tables as of one moment, and gives the number of rows. */
export function backUp(pool: Pool, file: string): Promise<number> {
  return inTransaction(pool, async (client) => {
    await client.query(`SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;
      SET LOCAL DateStyle = ISO; SET LOCAL idle_in_transaction_session_timeout = 0`);
    const applied = await client.query("SELECT migration_name FROM _prisma_migrations ORDER BY migration_name");
    const migrations = applied.rows.map((row) => row.migration_name);
    let rows = 0;
    async function* lines(): AsyncIterable<Line> {
      yield { countersign_backup: 1, version: VERSION, created_at: new Date().toISOString(), migrations };
      for (const [table, columns] of await tablesOf(client)) {
        if (NOT_BACKED_UP.includes(table)) continue;
        yield { table, columns };
        for await (const row of rowsOf(client, table)) {
          rows++;
          yield row;
        }
      }
      yield { rows };
    }
    await writeLines(file, lines());
    return rows;
  });
}
