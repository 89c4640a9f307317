import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Config, type Environment, masterSecret, readConfig } from "@/lib/platform/config";
import { Keyring } from "@/lib/platform/keyring";
import { createLog } from "@/lib/platform/log";
import { openPlatform } from "@/lib/platform/platform";
import { countForeign, resealAll } from "@/lib/platform/reseal";
import { CommandError, EXIT } from "./exit";

export type RotateFlags = { dataDir: string; abandonLost?: boolean };

type Rotation = { keyring: Keyring; finish(): string };

function ofEnvironment(secret: string, previous: string | null): Rotation {
  return {
    keyring: new Keyring(secret, previous),
    finish: () => "Remove COUNTERSIGN_PREVIOUS_SECRET from every instance. Keep it only to restore older backups.",
  };
}

/** The next secret is on disk before anything is sealed under it, so a second run finishes one that was cut short. */
function ofDataFolder(config: Config): Rotation {
  const [file, next] = [join(config.dataDir, "secret"), join(config.dataDir, "secret.next")];
  if (!existsSync(next)) {
    writeFileSync(`${next}.part`, randomBytes(32).toString("base64url"), { mode: 0o600, flush: true });
    renameSync(`${next}.part`, next);
  }
  return {
    keyring: new Keyring(readFileSync(next, "utf8"), masterSecret(config)),
    finish() {
      renameSync(next, file);
      return `The new master secret is in ${file}. Back it up: it does not open older backups.`;
    },
  };
}

function requireSomethingToRotate(config: Config, { abandonLost }: RotateFlags): void {
  if (!config.databaseUrl && !existsSync(join(config.dataDir, "database"))) {
    throw new CommandError(
      `There is no database in ${config.dataDir}. Correct --data-dir, or set DATABASE_URL.`,
      EXIT.usage,
    );
  }
  if (config.secret && !config.previousSecret && !abandonLost) {
    throw new CommandError(
      "Set COUNTERSIGN_SECRET to the new secret, and COUNTERSIGN_PREVIOUS_SECRET to the old one.",
      EXIT.usage,
    );
  }
}

/** Gives what to tell the operator. */
export async function rotateSecret(env: Environment, flags: RotateFlags): Promise<string> {
  const config = readConfig(env, { host: "127.0.0.1", port: 0, dataDir: flags.dataDir });
  requireSomethingToRotate(config, flags);
  const { platform, close } = await openPlatform(config, createLog("error"));
  try {
    const { keyring, finish } = config.secret
      ? ofEnvironment(config.secret, config.previousSecret)
      : ofDataFolder(config);
    const keeper = { database: platform.database, keyring };
    const lost = await countForeign(keeper, keyring.prefixes);
    if (lost > 0 && !flags.abandonLost) {
      const cure =
        "Set COUNTERSIGN_PREVIOUS_SECRET to the one that they were stored under, or give them up with --abandon-lost.";
      throw new CommandError(`${lost} stored secret(s) open under neither master secret. Nothing was changed. ${cure}`);
    }
    const changed = await resealAll(keeper, { abandon: flags.abandonLost === true });
    const left = await countForeign(keeper, keyring.prefixes.slice(0, 1));
    if (left > 0) {
      const cure =
        "Give every instance the new COUNTERSIGN_SECRET and run this again. Damaged ones need --abandon-lost.";
      throw new CommandError(`${left} stored secret(s) are still under the old master secret. ${cure}`);
    }
    const givenUp = lost > 0 ? ` Gave up ${lost}, which their owners must set again.` : "";
    return `Re-encrypted ${changed - lost} stored secret(s).${givenUp}\n${finish()}`;
  } finally {
    await close();
  }
}
