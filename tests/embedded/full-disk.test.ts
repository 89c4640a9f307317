import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openEmbedded } from "@/lib/platform/database/embedded/open";
import { createLog } from "@/lib/platform/log";
import { Client } from "@/tests/support/client";
import { countersign, serve } from "@/tests/support/command";
import { connectNotes } from "@/tests/support/notes";
import { SETUP_TOKEN, setUp, Tenant } from "@/tests/support/tenant";

/** A small disk of the test's own. Mounting one needs root. */
function smallDisk(skip) {
  const folder = mkdtempSync(join(tmpdir(), "countersign-disk-"));
  onTestFinished(() => {
    spawnSync("umount", ["--lazy", folder]);
    rmSync(folder, { recursive: true });
  });
  skip(spawnSync("mount", ["-t", "tmpfs", "-o", "size=96m", "tmpfs", folder]).status !== 0, "Cannot mount a tmpfs.");
  const filler = join(folder, "filler");
  return {
    dataDir: join(folder, "data"),
    fill: () => spawnSync("dd", ["if=/dev/zero", `of=${filler}`, "bs=64k"]),
    free: () => rmSync(filler),
  };
}

test("on a full disk, the server says so, recovers once there is room, and still stops", async ({ skip }) => {
  const { dataDir, fill, free } = smallDisk(skip);
  const env = { COUNTERSIGN_SETUP_TOKEN: SETUP_TOKEN, COUNTERSIGN_LOG_LEVEL: "silent" };
  const start = () => countersign(["serve", "--port", "0", "--data-dir", dataDir], { env });
  const refusal = { code: 1, stderr: `The disk that holds ${dataDir} is full. Make room on it, and try again.\n` };
  fill();
  expect(await start()).toMatchObject(refusal);
  expect(readdirSync(dataDir).filter((name) => !name.endsWith("lock"))).toEqual([]);
  free();

  const server = await serve({ dataDir, env });
  onTestFinished(() => server.stop("SIGKILL"));
  const tenant = new Tenant(server.url, await setUp(server.url));
  const notes = await connectNotes(tenant);
  onTestFinished(notes.close);
  const plan = await notes.proposeUpdate(1, { title: "Proposed before the disk filled" });
  const health = async () => (await new Client(server.url).send("GET", "/api/health")).body;
  const namesTheDisk = { status: 503, detail: expect.stringMatching(/disk .* is full/) };
  async function fillAndWrite() {
    fill();
    const large = notes.proposeUpdate(2, { body: randomBytes(9000).toString("hex") });
    await expect(large).rejects.toMatchObject(namesTheDisk);
    expect(await health()).toMatchObject(namesTheDisk);
  }

  await fillAndWrite();
  await expect(notes.agent.call("plan_list")).rejects.toMatchObject(namesTheDisk);
  await expect(tenant.approve(plan)).rejects.toMatchObject(namesTheDisk);
  free();
  await expect.poll(health).toMatchObject({ status: "ok" });
  expect((await notes.agent.ended(await tenant.approve(plan))).status).toBe("completed");
  expect(notes.app.writes()).toHaveLength(1);

  await fillAndWrite();
  expect(await server.stop()).toBe(0);
  expect(await start()).toMatchObject(refusal);
}, 240_000);

test("when the write-ahead log finds no room, the database fails, and later has every commit", async ({ skip }) => {
  const { dataDir, fill, free } = smallDisk(skip);
  const { pool, close } = await openEmbedded(dataDir, createLog("silent"));
  onTestFinished(close);
  await pool.query("CREATE TABLE kept AS SELECT 1 AS n");
  await expect(pool.query("SELECT 1 / 0")).rejects.toMatchObject({ code: "22012" });

  fill();
  // PostgreSQL panics when it cannot begin the log's next file.
  const beyond = pool.query("SELECT pg_switch_wal(); UPDATE kept SET n = 2; SELECT 1");
  await expect(beyond).rejects.toMatchObject({ code: "53100" });
  await expect(pool.query("SELECT 1")).rejects.toMatchObject({ code: "53100" });

  free();
  await expect.poll(async () => (await pool.query("SELECT n FROM kept")).rows).toEqual([{ n: 1 }]);
});
