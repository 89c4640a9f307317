// Sends Steps through three instances on a real PostgreSQL while much goes wrong, and checks the App's own log.
// npm run chaos -- [--steps 5000] [--seed 1] [--short] [--without-mark]
import { tmpdir } from "node:os";
import { parseArgs } from "node:util";
import pLimit from "p-limit";
import { connectLedger } from "@/tests/ledger/connect";
import { buildServer, Instance } from "@/tests/ledger/instance";
import { violationsOf } from "@/tests/ledger/oracle";
import { startPostgres } from "@/tests/support/postgres";
import { MASTER_SECRET } from "@/tests/support/storage";
import { SETUP_TOKEN, setUp, Tenant } from "@/tests/support/tenant";
import { Havoc, SETTLE_SECONDS, TIMEOUT_MS } from "./havoc";
import { randomFrom } from "./random";
import { withoutMark } from "./without-mark";
import { jobsFor, Users } from "./workload";

const USERS_AT_ONCE = 60;

const [text, flag] = [{ type: "string" }, { type: "boolean" }] as const;
const { values: flags } = parseArgs({ options: { steps: text, seed: text, short: flag, "without-mark": flag } });
const steps = Number(flags.steps ?? (flags.short ? 400 : 5_000));
const seed = flags.seed ?? "1";
if (!Number.isInteger(steps) || steps < 1) throw new Error("--steps must be a whole number above zero.");

function tally(names: string[]): string {
  return [...new Set(names)]
    .sort()
    .map((name) => `${names.filter((each) => each === name).length} ${name}`)
    .join(", ");
}

const cleanUps: (() => unknown)[] = [];
try {
  const started = Date.now();
  const server = await buildServer(flags["without-mark"] ? [withoutMark] : []);
  cleanUps.push(server.remove);
  const postgres = await startPostgres();
  cleanUps.push(postgres.stop);
  const env = {
    DATABASE_URL: await postgres.createDatabase(),
    COUNTERSIGN_SECRET: MASTER_SECRET,
    COUNTERSIGN_SETUP_TOKEN: SETUP_TOKEN,
    COUNTERSIGN_LOG_LEVEL: process.env.COUNTERSIGN_LOG_LEVEL ?? "silent",
    ...(flags.short && { COUNTERSIGN_LIMIT_LEASE_SECONDS: "4" }),
  };
  const instances = await Promise.all([1, 2, 3].map(() => Instance.start(server.program, { dataDir: tmpdir(), env })));
  cleanUps.push(...instances.map((instance) => () => instance.kill()));
  const urls = instances.map(({ url }) => url);
  const owner = await setUp(urls[0]);
  const claims = { ifMatch: true, settleSeconds: SETTLE_SECONDS };
  const { app, wire, agent, close } = await connectLedger(new Tenant(urls[0], owner), claims, {
    timeout_ms: TIMEOUT_MS,
  });
  cleanUps.push(close);

  const jobs = jobsFor(steps, app, randomFrom(`${seed} jobs`));
  console.log(
    `Seed ${seed}: ${steps} approved Steps, in ${jobs.length} Plans with those that are rejected or cancelled.`,
  );
  const users = new Users(urls, { agent: agent.token, owner }, randomFrom(`${seed} users`));
  const havoc = new Havoc(wire, randomFrom(`${seed} havoc`));
  const done = new AbortController();
  const progress = setInterval(() => console.log(`  ${users.plans.length} Plans have ended`), 30_000).unref();
  await Promise.all([
    havoc.rage(instances, postgres, Math.min(125, Math.ceil(steps / 9)), done.signal),
    pLimit(USERS_AT_ONCE)
      .map(jobs, (job, index) => users.carryOut(job, `job ${index}`))
      .finally(() => done.abort()),
  ]);
  clearInterval(progress);

  const { plans, approved } = users;
  const violations = violationsOf({ plans, approved, received: wire.writes(), applied: app.applied });
  const { awaiting, running } = await users.call("owner", "GET", "/plans/counts");
  const { events, broken } = await users.call("owner", "GET", "/audit/verify");
  const harm = Object.entries(havoc.counts).map(([name, count]) => `${count} × ${name}`);
  console.log(`Havoc: ${harm.join(", ")}`);
  console.log(`Steps: ${tally(plans.flatMap((plan) => plan.steps.map(({ status }) => status)))}`);
  console.log(`App: ${wire.writes().length} writes received, ${app.applied.length} applied`);
  console.log(
    `Gateway: ${awaiting + running} Plans open, audit chain of ${events} events ${broken ? "BROKEN" : "whole"}`,
  );
  for (const { kind, about } of violations.slice(0, 20)) console.log(`  ${kind}: ${about}`);
  console.log(
    `Violations: ${tally(violations.map(({ kind }) => kind)) || "none"}, after ${Math.round((Date.now() - started) / 1000)} s`,
  );
  process.exitCode = violations.length > 0 || awaiting + running > 0 || broken ? 1 : 0;
} catch (error) {
  console.error(error);
  process.exitCode = 2;
}
for (const cleanUp of cleanUps.reverse()) await cleanUp();
process.exit();
