import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Command } from "commander";
import type { Database } from "@/lib/platform/database/database";
import { copyLiveDatabase } from "@/lib/platform/database/embedded/live-copy";
import { FolderInUse } from "@/lib/platform/database/embedded/locks";
import { explainFullDisk, isDiskFull } from "@/lib/platform/database/failures";
import type { Store } from "@/lib/platform/database/store";
import { CommandError, EXIT } from "./exit";

export type LocalFlags = { dataDir: string };

/** The flags of every command that opens the database itself. */
export function withLocalFlags(command: Command, remark = "its server must be stopped"): Command {
  return command
    .option("--data-dir <folder>", `where the embedded database lives; ${remark}`, ".countersign")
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
  const explain = (error: unknown): Promise<never> =>
    Promise.reject(explainFullDisk(error, databaseUrl ? null : dataDir));
  const store = await openStore({ databaseUrl, dataDir }, createLog("warn")).catch(explain);
  try {
    const { rows } = await store.pool.query(`SELECT to_regclass('"AuditHead"') AS found`);
    if (!mayBeNew && !rows[0].found) throw absent;
    return await work(store).catch(explain);
  } finally {
    await store.close();
  }
}

/** For a command that works with tenants' rows. It adds no jobs: a server's sweep finds the work that it leaves. */
export async function withDatabase<Result>(
  flags: LocalFlags,
  work: (database: Database) => Promise<Result>,
): Promise<Result> {
  const { Database } = await import("@/lib/platform/database/database");
  (await import("./followers")).registerFollowers();
  return withStore(flags, (store) => work(new Database(store, async () => {})));
}

async function withCopy<Result>(dataDir: string, read: (store: Store) => Promise<Result>): Promise<Result> {
  const copy = mkdtempSync(join(tmpdir(), "countersign-copy-"));
  // It holds all that the database does, so not even an interrupt may leave it behind.
  const remove = (): void => rmSync(copy, { recursive: true, force: true });
  const leave = (): never => process.exit(EXIT.refused);
  process.on("exit", remove);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, leave);
  await copyLiveDatabase(dataDir, copy).catch((error) => {
    if (!isDiskFull(error)) throw error;
    const cure = "Set TMPDIR to a folder with room for it.";
    throw new CommandError(`A copy of the running database does not fit in ${tmpdir()}. ${cure}`, EXIT.refused);
  });
  return withStore({ dataDir: copy }, read);
}

/** For reading only. One process alone can open the embedded database, so while a server has it, this opens a copy. */
export function withStoreOrCopy<Result>(flags: LocalFlags, read: (store: Store) => Promise<Result>): Promise<Result> {
  return withStore(flags, read).catch((error) =>
    error instanceof FolderInUse && error.canBeCopied ? withCopy(flags.dataDir, read) : Promise.reject(error),
  );
}
