import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openEmbedded } from "@/lib/platform/database/embedded/open";
import { createLog } from "@/lib/platform/log";
import { emptyStorage } from "@/tests/support/storage";

test("a commit is acknowledged only after its write-ahead log has been flushed to the disk", async () => {
  const storage = await emptyStorage();
  const { pool, close } = await openEmbedded(storage.dataDir, createLog("silent"));
  const { fsyncSync } = fs;
  const flushed: number[] = [];
  const spy = vi.spyOn(fs, "fsyncSync").mockImplementation((fd) => {
    fsyncSync(fd);
    flushed.push(fs.fstatSync(fd).ino);
  });
  syncBuiltinESMExports();
  onTestFinished(async () => {
    spy.mockRestore();
    syncBuiltinESMExports();
    await close().then(storage.remove);
  });

  await pool.query("BEGIN; CREATE TABLE kept AS SELECT 1");
  flushed.length = 0;
  await pool.query("COMMIT");

  const { rows } = await pool.query("SELECT pg_walfile_name(pg_current_wal_flush_lsn()) AS name");
  expect(flushed).toContain(fs.statSync(join(storage.dataDir, "database/pg_wal", rows[0].name)).ino);
});
