import type { PoolClient } from "pg";

/** Every table of the schema with its columns, whatever the migrations have added. Jobs live in a schema of their own. */
export async function tablesOf(client: PoolClient): Promise<Map<string, string[]>> {
  const { rows } = await client.query(`
    SELECT relname::text AS name, array_agg(attname::text ORDER BY attnum) AS columns
    FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid AND attnum > 0 AND NOT attisdropped
    WHERE relkind IN ('r', 'p') AND NOT relispartition AND relnamespace = current_schema()::regnamespace
    GROUP BY relname ORDER BY relname`);
  return new Map(rows.map(({ name, columns }) => [name, columns]));
}

/** These describe one database, not its data, and a restore makes them anew. */
export const NOT_BACKED_UP: readonly string[] = ["_prisma_migrations", "Provenance"];
