import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import type { Store } from "@/lib/platform/database/store";
import { CommandError, EXIT } from "./exit";

export type LocalFlags = { dataDir: string };

/** The flags of every command that opens the database itself. */
export function withLocalFlags(command: Command): Command {
  return command
    .option("--data-dir <folder>", "where the embedded database lives; its server must be stopped", ".countersign")
    .addHelpText("after", "\nWith DATABASE_URL set, it works on that PostgreSQL database.");
}

/** Opens the database as it is, without migrating it. Unless `mayBeNew`, it must be one that a server has used. */
export async function withStore<Result>(
  { dataDir, mayBeNew }: LocalFlags & { mayBeNew?: boolean },
  work: (store: Store) => Promise<Result>,
): Promise<Result> {
  const { openStore } = await import("@/lib/platform/database/store");
  const { createLog } = await import("@/lib/platform/log");
  const databaseUrl = process.env.DATABASE_URL || null;
  const place = databaseUrl ? "DATABASE_URL" : dataDir;
  const absent = new CommandError(
    `There is no Countersign database in ${place}. Check --data-dir and DATABASE_URL.`,
    EXIT.usage,
  );
  if (!mayBeNew && !databaseUrl && !existsSync(join(dataDir, "database"))) throw absent;
  const store = await openStore({ databaseUrl, dataDir }, createLog("warn"));
  try {
    const { rows } = await store.pool.query(`SELECT to_regclass('"AuditHead"') AS found`);
    if (!mayBeNew && !rows[0].found) throw absent;
    return await work(store);
  } finally {
    await store.close();
  }
}
