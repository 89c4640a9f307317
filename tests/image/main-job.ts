// Runs the main job in an image, on each database, with the image's own user, command and health check.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { connectMcp } from "@/tests/support/mcp";
import { connectNotes } from "@/tests/support/notes";
import { startPostgres } from "@/tests/support/postgres";
import { MASTER_SECRET } from "@/tests/support/storage";
import { SETUP_TOKEN, setUp, Tenant } from "@/tests/support/tenant";

const ADDRESS = "http://127.0.0.1:3000";
const image = process.argv[2];

async function output(program: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(program, args)).stdout.trim();
}

const { config } = JSON.parse(await output("buildah", "inspect", "--type", "image", image)).Docker;

async function mainJob() {
  const tenant = new Tenant(ADDRESS, await setUp(ADDRESS));
  const notes = await connectNotes(tenant);
  try {
    const plan = await notes.proposeUpdate(1, { title: "Written from an image" });
    assert.deepEqual(notes.app.writes(), []);
    await tenant.approve(plan);
    assert.equal((await notes.agent.ended(plan)).status, "completed");
    assert.equal(notes.app.writes().length, 1);
    assert.equal((await notes.direct.get("/notes/1")).data.title, "Written from an image");

    const client = await connectMcp(notes.agent);
    const { contents } = await client.readResource({ uri: "ui://countersign/plan-card.html" });
    assert.match(contents[0].text, /^<!doctype html>/);
    await client.close();
  } finally {
    await notes.close();
  }
}

async function consoleIsServed() {
  const page = await (await fetch(`${ADDRESS}/sign-in`)).text();
  assert.match(page, /Sign in/);
  for (const [file] of page.matchAll(/\/_next\/static\/[\w/.~-]+\.(js|css)/g))
    assert.equal((await fetch(ADDRESS + file, { method: "HEAD" })).status, 200, file);
  assert.equal((await fetch(`${ADDRESS}/api/auth/csrf`)).status, 200);
}

async function tryOn(database: string, env: Record<string, string>) {
  const container = await output("buildah", "from", "--pull-never", image);
  const variables = Object.entries({ ...env, COUNTERSIGN_SETUP_TOKEN: SETUP_TOKEN, COUNTERSIGN_LOG_LEVEL: "warn" });
  const within = ["run", ...variables.flatMap(([name, value]) => ["--env", `${name}=${value}`]), container, "--"];
  const run = (...command: string[]) => output("buildah", ...within, ...command);
  const isHealthy = () =>
    run(...config.Healthcheck.Test.slice(1)).then(
      () => true,
      () => false,
    );
  let pid: number | undefined;
  try {
    assert.match(await run("node", "--version"), /^v24\./);
    await assert.rejects(run("touch", "/app/dist/cli.js"), /Permission denied/);
    assert.equal(await isHealthy(), false);

    const server = spawn("buildah", [...within, ...config.Entrypoint, ...config.Cmd], { stdio: "inherit" });
    const exited = once(server, "exit");
    for (let tries = 0; !(await isHealthy()); tries++) {
      assert.ok(server.exitCode === null && tries < 120, "The server did not become healthy.");
      await sleep(1000);
    }
    pid = Number(/pid=(\d+)/.exec(await output("ss", "--listening", "--tcp", "--processes", "sport = :3000"))[1]);
    assert.match(readFileSync(`/proc/${pid}/status`, "utf8"), /^Uid:\s+1000\s+1000\s/m);

    await mainJob();
    await consoleIsServed();
    assert.match(await run("countersign", "backup", "/data/backup.gz"), /^Wrote \d+ rows/);

    process.kill(pid, "SIGTERM");
    pid = undefined;
    assert.deepEqual(await exited, [0, null]);
    console.log(`On ${database}: proposed, approved, written once, backed up and stopped, as user 1000.`);
  } finally {
    if (pid) process.kill(pid, "SIGKILL");
    await output("buildah", "rm", container);
  }
}

const postgres = await startPostgres();
try {
  await tryOn("PostgreSQL", { DATABASE_URL: await postgres.createDatabase(), COUNTERSIGN_SECRET: MASTER_SECRET });
} finally {
  await postgres.stop();
}
await tryOn("the embedded database", {});
