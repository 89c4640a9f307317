import { startPostgres } from "./postgres";

/** One cluster for the whole run, in which each server gets a database of its own. */
export default async function providePostgres() {
  const postgres = await startPostgres();
  process.env.TEST_POSTGRES_URL = postgres.url;
  return postgres.stop;
}
