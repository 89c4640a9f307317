import { cpSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openStorage, runOn, workInProgress } from "@/tests/ledger/restore";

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
