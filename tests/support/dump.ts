import type { Platform } from "@/lib/platform/platform";

/** Every row of every table, the job queue's too, as text. */
export async function dumpOf({ database }: Platform): Promise<string> {
  const tables = await database.unsafe.$queryRaw<{ name: string }[]>`
    SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables
    WHERE schemaname NOT IN ('pg_catalog', 'information_schema')`;
  const lines: string[] = [];
  for (const { name } of tables) {
    const rows = await database.unsafe.$queryRawUnsafe<{ text: string }[]>(
      `SELECT to_json(t)::text AS text FROM ${name} t`,
    );
    for (const { text } of rows) lines.push(text);
  }
  return lines.join("\n");
}
