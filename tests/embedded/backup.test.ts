import { closeSync, cpSync, existsSync, mkdirSync, openSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { tryLock } from "fs-native-extensions";
import { expect, onTestFinished, test } from "vitest";
import { readLines } from "@/lib/platform/backup/file";
import { openEmbedded } from "@/lib/platform/database/embedded/open";
import { createLog } from "@/lib/platform/log";
import { openStorage, runOn, workInProgress } from "@/tests/ledger/restore";
import { countersign } from "@/tests/support/command";
import { migratedStorage } from "@/tests/support/storage";

test("after a restore, from a backup or from a copy of the folder, unfinished Steps are unknown", async () => {
  const [original, restored] = [await openStorage(), await openStorage()];
  const work = await workInProgress(original);
  const [file, folder, copy] = ["backup.gz", "database", "copy"].map((name) => join(original.dataDir, name));
  expect(await runOn(original, "backup", file)).toMatchObject({ code: 0 });
  expect(statSync(file).mode & 0o077).toBe(0);
  cpSync(folder, copy, { recursive: true, preserveTimestamps: true });
  await work.expectUntouched(original);

  const result = await runOn(restored, "restore", file);
  expect(result).toMatchObject({ code: 0, stdout: expect.stringContaining("unfinished Steps (3) become unknown") });
  await work.expectRestored(restored);

  rmSync(folder, { recursive: true });
  renameSync(copy, folder);
  await work.expectRestored(original);
}, 180_000);

test("a backup of a running database holds one moment of it, which goes on writing", async () => {
  const { dataDir, remove } = await migratedStorage();
  const { pool, close } = await openEmbedded(dataDir, createLog("silent"));
  onTestFinished(() => close().then(remove));
  const [file, TMPDIR] = ["backup.gz", "tmp"].map((name) => join(dataDir, name));
  mkdirSync(TMPDIR);
  await pool.query("CREATE TABLE debit (n int PRIMARY KEY); CREATE TABLE credit (n int PRIMARY KEY)");
  let written = 0;
  async function write() {
    const n = written + 1;
    await pool.query(`BEGIN; INSERT INTO debit VALUES (${n})`);
    // These replace, rename and remove files under the copy, and put half of a transaction on the disk.
    if (n % 10 === 0) await pool.query("CHECKPOINT");
    await pool.query(`INSERT INTO credit VALUES (${n}); COMMIT`);
    if (n % 25 === 0) await pool.query("VACUUM FULL debit");
    written = n;
  }
  await write();

  let result = null;
  void countersign(["backup", file, "--data-dir", dataDir], { env: { TMPDIR } }).then((ended) => {
    result = ended;
  });
  while (result === null) await write();

  expect(result).toMatchObject({ code: 0, stderr: "" });
  expect(readdirSync(TMPDIR)).toEqual([]);
  const tables = new Map();
  let rows = [];
  for await (const line of readLines(file)) {
    if (typeof line === "string") rows.push(Number(line.slice(1, -1)));
    else if ("table" in line) rows = tables.set(line.table, []).get(line.table);
  }
  const debits = tables.get("debit").sort((a, b) => a - b);
  expect(debits).toEqual(Array.from({ length: Math.max(1, debits.length) }, (_, index) => index + 1));
  expect(tables.get("credit").sort((a, b) => a - b)).toEqual(debits);
  expect(written).toBeGreaterThan(debits.length);
});

test("a database that version 0.1.0 is running is not copied, since that version would not hold still", async () => {
  const { dataDir, remove } = await migratedStorage();
  const lock = openSync(join(dataDir, "lock"), "a+");
  onTestFinished(() => {
    closeSync(lock);
    return remove();
  });
  expect(tryLock(lock)).toBe(true);
  // A later version has opened the folder before, as a backup ahead of an upgrade does.
  for (const name of ["owner.lock", "files.lock"]) closeSync(openSync(join(dataDir, name), "a+"));

  const file = join(dataDir, "backup.gz");
  const result = await countersign(["backup", file, "--data-dir", dataDir]);

  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining("Stop that process") });
  expect(existsSync(file)).toBe(false);
});
