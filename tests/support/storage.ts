import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createDatabase } from "./postgres";
import { SETUP_TOKEN } from "./tenant";

export const MASTER_SECRET = "the-master-secret-of-tests-which-is-long";

/** Where a server keeps its data. Give the same one to a second server to restart, or to add an instance. */
export interface Storage {
  dataDir: string;
  env: Record<string, string>;
  remove(): void;
}

export const onPostgres: boolean = process.env.TEST_DATABASE === "postgres";

/** A database without tables, of the kind that this run of the suite is for. For a first start, or a restore. */
export function emptyStorage(): Promise<Storage> {
  return copyOf({ postgres: "template1", embedded: "empty" });
}

/** A database with its tables and no rows, on which a server starts sooner. */
export function migratedStorage(): Promise<Storage> {
  return copyOf({ postgres: process.env.TEST_POSTGRES_TEMPLATE, embedded: "database" });
}

/** For a test that is not about the database. A server starts and answers sooner on PostgreSQL, where there is one. */
export function quickestStorage(): Promise<Storage> {
  const postgres = process.env.TEST_POSTGRES_TEMPLATE;
  return copyOf({ postgres, embedded: "database" }, postgres !== undefined);
}

async function copyOf(template: { postgres?: string; embedded: string }, isPostgres = onPostgres): Promise<Storage> {
  const dataDir = mkdtempSync(join(tmpdir(), "countersign-test-"));
  const env: Record<string, string> = {
    COUNTERSIGN_SECRET: MASTER_SECRET,
    COUNTERSIGN_SETUP_TOKEN: SETUP_TOKEN,
    COUNTERSIGN_LOG_LEVEL: process.env.COUNTERSIGN_LOG_LEVEL ?? "silent",
  };
  const { TEST_POSTGRES_URL = "", TEST_EMBEDDED_TEMPLATES: folder } = process.env;
  if (isPostgres) env.DATABASE_URL = await createDatabase(TEST_POSTGRES_URL, template.postgres);
  else if (folder) cpSync(join(folder, template.embedded), join(dataDir, "database"), { recursive: true });
  return { dataDir, env, remove: () => rmSync(dataDir, { recursive: true, force: true }) };
}
