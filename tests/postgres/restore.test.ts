import { execFile } from "node:child_process";
import { readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { gunzipSync, gzipSync } from "node:zlib";
import pg from "pg";
import { expect, test } from "vitest";
import { openStorage, runOn, workInProgress } from "@/tests/ledger/restore";
import { findPostgres } from "@/tests/support/programs";
import type { Storage } from "@/tests/support/storage";

function runTool(name: string, { env }: Storage, ...args: string[]) {
  const program = join(dirname(realpathSync(findPostgres() as string)), name);
  return promisify(execFile)(program, [`--dbname=${env.DATABASE_URL}`, ...args]);
}

test("a backup moves the embedded database to PostgreSQL, and a faulty one changes nothing", async () => {
  const target = await openStorage();
  const { DATABASE_URL: _, ...env } = target.env;
  const embedded = { ...target, env };
  const work = await workInProgress(embedded);
  const [file, faulty] = ["backup.gz", "faulty.gz"].map((name) => join(target.dataDir, name));
  expect(await runOn(embedded, "backup", file)).toMatchObject({ code: 0 });

  const bytes = readFileSync(file);
  const text = gunzipSync(bytes).toString();
  for (const [content, message] of [
    [bytes.subarray(0, -100), "not a whole backup"],
    [gzipSync(text.replace(/\{"rows".*\n$/, "")), "not a whole backup"],
    [gzipSync(text.replace('"migrations":[', '"migrations":["2999_next",')), "which is newer"],
  ] as const) {
    writeFileSync(faulty, content);
    expect(await runOn(target, "restore", faulty)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  }
  expect(await runOn(target, "restore", file)).toMatchObject({ code: 0 });
  expect(await runOn(target, "audit", "verify")).toMatchObject({ code: 0, stdout: expect.stringContaining(work.head) });
  await work.expectRestored(target);

  expect((await runOn(target, "restore", file)).stderr).toContain("a restore overwrites nothing");
  expect((await runOn(target, "backup", file)).stderr).toContain("a backup overwrites nothing");
}, 180_000);

test("a restore by pg_restore is noticed and one from a snapshot is declared, but a vacuum is none", async () => {
  const [original, restored] = [await openStorage(), await openStorage()];
  const work = await workInProgress(original);
  const dump = join(original.dataDir, "dump");
  await runTool("pg_dump", original, "--format=custom", `--file=${dump}`);
  await runTool("pg_restore", restored, dump);
  await work.expectRestored(restored);

  const client = new pg.Client(original.env.DATABASE_URL);
  await client.connect();
  await client.query('VACUUM (FULL, FREEZE) "Provenance"').finally(() => client.end());
  await work.expectUntouched(original);

  expect(await runOn(original, "restore", "--declare")).toMatchObject({ code: 0 });
  await work.expectRestored(original);
});
