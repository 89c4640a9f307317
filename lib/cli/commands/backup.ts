import { existsSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { CommandError, EXIT } from "@/lib/cli/exit";
import { type LocalFlags, withLocalFlags, withStoreOrCopy } from "@/lib/cli/local";

async function backUpTo(file: string, flags: LocalFlags): Promise<void> {
  if (existsSync(file))
    throw new CommandError(`${file} exists, and a backup overwrites nothing. Give a new name.`, EXIT.usage);
  const { backUp } = await import("@/lib/platform/backup/back-up");
  const rows = await withStoreOrCopy(flags, ({ pool }) => backUp(pool, file));
  const generated = join(flags.dataDir, "secret");
  const secret = !process.env.DATABASE_URL && existsSync(generated) ? `the file ${generated}` : "COUNTERSIGN_SECRET";
  console.log(`Wrote ${rows} rows to ${file}.`);
  console.log(`The master secret is not in it, and a restored server needs it. Keep ${secret} in another place.`);
}

export const backupCommand: Command = withLocalFlags(new Command("backup"), "its server may be running")
  .description("write the whole database to a file")
  .argument("<file>", "a new file, such as countersign.backup.gz")
  .action(backUpTo);
