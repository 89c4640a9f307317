import { closeSync, mkdirSync, openSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { StartupError } from "@/lib/platform/startup-error";

/**
 * Two processes on one embedded database corrupt it in silence. The lock is the kernel's, so a killed process gives
 * it up. The result releases it.
 */
export function lockFolder(folder: string): () => void {
  // A native addon, loaded here so that a server on PostgreSQL never needs it.
  const { tryLock }: { tryLock(fd: number): boolean } = createRequire(import.meta.url)("fs-native-extensions");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const fd = openSync(join(folder, "lock"), "a+");
  if (tryLock(fd)) return () => closeSync(fd);
  closeSync(fd);
  throw new StartupError(
    `The data folder ${folder} is in use by another Countersign process, which holds its lock. ` +
      "Stop that process, or choose another --data-dir. To run several instances, set DATABASE_URL.",
  );
}
