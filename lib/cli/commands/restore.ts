import { Command } from "commander";
import { CommandError, EXIT, printable } from "@/lib/cli/exit";
import { type LocalFlags, withLocalFlags, withStore } from "@/lib/cli/local";

async function restoreFrom(file: string | undefined, flags: LocalFlags & { declare?: true }): Promise<void> {
  if (!file === !flags.declare) throw new CommandError("Give either a backup file or --declare.", EXIT.usage);
  const { declareRestored, restore } = await import("@/lib/platform/backup/restore");
  await withStore({ ...flags, mayBeNew: !flags.declare }, async ({ pool }) => {
    if (file) {
      const { rows, takenAt } = await restore(pool, file);
      console.log(printable(`Restored ${rows} rows, as they were at ${takenAt}.`));
      console.log("Start the server with the master secret that it had then, in COUNTERSIGN_SECRET.");
    } else {
      await declareRestored(pool);
      console.log("The database is declared restored.");
    }
    const { rows } = await pool.query(`SELECT count(*) FROM "Step" WHERE "status" IN ('pending', 'running')`);
    console.log(`When a server starts, the unfinished Steps (${rows[0].count}) become unknown, and are not sent.`);
    console.log("Revoke again any token or right that was taken away since the backup.");
  });
}

export const restoreCommand: Command = withLocalFlags(new Command("restore"))
  .description("fill an empty database, embedded or PostgreSQL, from a backup")
  .argument("[file]", "what `countersign backup` wrote")
  .option("--declare", "load nothing: say that the database was restored from a snapshot or to a point in time")
  .action(restoreFrom);
