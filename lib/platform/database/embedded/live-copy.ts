import { constants, copyFileSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { FilesLock } from "./locks";

/** Some file systems keep times this coarsely, so a file that has just changed can change again unnoticed. */
const COARSEST_CLOCK_MS = 2000;

/** By path, how the original stood just before it was copied. Null where that would not show a later change. */
type Stamps = Map<string, string | null>;

/** Brings `to` up to date with `from`. Only if `from` stands still meanwhile is the result whole. */
function mirror(from: string, to: string, stamps: Stamps): void {
  mkdirSync(to, { recursive: true });
  const names = new Set(readdirSync(from));
  for (const name of readdirSync(to)) if (!names.has(name)) rmSync(join(to, name), { recursive: true });

  for (const name of names) {
    const [original, copy] = [join(from, name), join(to, name)];
    try {
      const stats = statSync(original);
      if (stats.isDirectory()) {
        mirror(original, copy, stamps);
        continue;
      }
      const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
      if (stamps.get(original) === stamp) continue;
      const isSettled = Date.now() - stats.ctimeMs > COARSEST_CLOCK_MS;
      copyFileSync(original, copy, constants.COPYFILE_FICLONE);
      stamps.set(original, isSettled ? stamp : null);
    } catch (error) {
      // The running database has removed it since the listing.
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    }
  }
}

/**
 * Copies an embedded database that another process is running. The copy is what a kill would have left at one moment,
 * so opening it recovers every commit until then. The database waits only while the files that changed during the first
 * pass are copied again.
 */
export async function copyLiveDatabase(dataDir: string, copyDir: string): Promise<void> {
  const stamps: Stamps = new Map();
  const pass = (): void => mirror(join(dataDir, "database"), join(copyDir, "database"), stamps);
  const files = new FilesLock(dataDir);
  try {
    pass();
    await files.hold(pass);
  } finally {
    files.close();
  }
}
