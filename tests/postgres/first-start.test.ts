import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { openStore } from "@/lib/platform/database/store";
import { Jobs } from "@/lib/platform/jobs";
import { emptyStorage } from "@/tests/support/storage";

const INSTANCES = 4;
const QUEUES = ["execute", "expire", "notify", "pins", "purge"].map((name) => ({ name }));
const log = pino({ level: "silent" });

async function emptyPool() {
  const storage = await emptyStorage();
  const store = await openStore({ databaseUrl: storage.env.DATABASE_URL, dataDir: storage.dataDir }, log);
  onTestFinished(() => store.close().then(storage.remove));
  return store.pool;
}

/** Gives the errors of those that did not start. */
async function startTogether(pool) {
  const starts = Array.from({ length: INSTANCES }, () =>
    Jobs.start({ pool, schema: "public" }, log).then((jobs) => jobs.stop()),
  );
  return (await Promise.allSettled(starts)).flatMap(({ reason }) => reason?.message ?? []);
}

const queuesOf = async (pool) => (await pool.query("SELECT name FROM pgboss.queue ORDER BY name")).rows;

test("instances that start together on a new database all start", async () => {
  const pool = await emptyPool();

  expect(await startTogether(pool)).toEqual([]);
  expect(await queuesOf(pool)).toEqual(QUEUES);
});

test("instances that come to make a queue at the same moment do not deadlock", async () => {
  const pool = await emptyPool();
  await (await Jobs.start({ pool, schema: "public" }, log)).stop();
  await pool.query("SELECT pgboss.delete_queue('execute')");
  const gate = await pool.connect();
  await gate.query("BEGIN; LOCK pgboss.queue IN SHARE MODE");

  const errors = startTogether(pool);
  const waiting = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
  await expect.poll(async () => (await pool.query(waiting)).rowCount).toBe(INSTANCES);
  await gate.query("COMMIT");
  gate.release();

  expect(await errors).toEqual([]);
  expect(await queuesOf(pool)).toEqual(QUEUES);
});
