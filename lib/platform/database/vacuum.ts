import type { Database } from "./database";

/** The thresholds are autovacuum's own. */
const DUE = `
  SELECT format('%s %I.%I', CASE WHEN s.n_dead_tup > 50 + 0.2 * c.reltuples THEN 'VACUUM ANALYZE' ELSE 'ANALYZE' END,
                s.schemaname, s.relname) AS "command"
  FROM pg_stat_user_tables s JOIN pg_class c ON c.oid = s.relid
  WHERE s.n_dead_tup > 50 + 0.2 * c.reltuples OR s.n_mod_since_analyze > 50 + 0.1 * c.reltuples`;

/**
 * The embedded database has no autovacuum. Without this it would never reuse the room of a deleted row, and would plan
 * every query blind. It yields after each table.
 */
export async function* vacuum(database: Database): AsyncGenerator<number> {
  for (const { command } of await database.unsafeSql<{ command: string }>(DUE)) {
    await database.unsafeSql(command);
    yield 0;
  }
}
