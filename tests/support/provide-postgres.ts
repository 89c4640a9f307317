import { tmpdir } from "node:os";
import { migrateStorage } from "./migrate";
import { startPostgres } from "./postgres";

/** One cluster for the whole run, in which each server gets a database of its own, and a migrated one to copy. */
export default async function providePostgres() {
  if (process.env.TEST_POSTGRES_URL) return;
  const postgres = await startPostgres();
  const template = await postgres.createDatabase();
  await migrateStorage({ dataDir: tmpdir(), env: { DATABASE_URL: template } });
  process.env.TEST_POSTGRES_URL = postgres.url;
  process.env.TEST_POSTGRES_TEMPLATE = new URL(template).pathname.slice(1);
  return postgres.stop;
}
