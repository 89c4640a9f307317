import { closeSync, mkdirSync, openSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { StartupError } from "@/lib/platform/startup-error";

// These locks are the kernel's, so a killed process gives them up.

type Locks = { tryLock(fd: number): boolean; waitForLock(fd: number): Promise<void>; unlock(fd: number): void };

/** A native addon, loaded late so that a server on PostgreSQL never needs it. */
function locks(): Locks {
  return createRequire(import.meta.url)("fs-native-extensions");
}

export class FolderInUse extends StartupError {
  /** Whether that process takes the `FilesLock`, without which a copy would be torn. */
  readonly canBeCopied: boolean;

  constructor(folder: string, canBeCopied: boolean) {
    super(
      `The data folder ${folder} is in use by another Countersign process, which holds its lock. ` +
        "Stop that process, or choose another --data-dir. To run several instances, set DATABASE_URL.",
    );
    this.canBeCopied = canBeCopied;
  }
}

function tryLockFile(file: string): number | null {
  const fd = openSync(file, "a+");
  if (locks().tryLock(fd)) return fd;
  closeSync(fd);
  return null;
}

/** Two processes on one embedded database corrupt it in silence. The result releases the lock. */
export function lockFolder(folder: string): () => void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const owner = tryLockFile(join(folder, "owner.lock"));
  if (owner === null) throw new FolderInUse(folder, true);
  // Version 0.1.0 takes this lock and no other.
  const released = tryLockFile(join(folder, "lock"));
  if (released === null) {
    closeSync(owner);
    throw new FolderInUse(folder, false);
  }
  return () => {
    closeSync(released);
    closeSync(owner);
  };
}

/** The database holds this whenever it runs. So while another process holds it, the files stand still. */
export class FilesLock {
  readonly #locks = locks();
  readonly #fd: number;

  constructor(folder: string) {
    this.#fd = openSync(join(folder, "files.lock"), "a+");
  }

  /** It keeps other processes out. Within one, callers must take turns themselves. */
  async hold<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    if (!this.#locks.tryLock(this.#fd)) await this.#locks.waitForLock(this.#fd);
    try {
      return await work();
    } finally {
      this.#locks.unlock(this.#fd);
    }
  }

  close(): void {
    closeSync(this.#fd);
  }
}
