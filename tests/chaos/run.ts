import { tmpdir } from "node:os";
import pLimit from "p-limit";
import { DEFAULT_LIMITS } from "@/lib/platform/limits";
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

export interface ChaosOptions {
  /** How many are approved. Plans that are rejected or cancelled come on top. */
  steps: number;
  seed: string;
  /** An instance is killed, or the database restarted or frozen, each time that the App has had this many more writes. */
  strikeEvery: number;
  hasMark?: boolean;
  env?: Record<string, string>;
  onPlanEnded?(ended: number, all: number): void;
}

async function run(options: ChaosOptions, atEnd: (cleanUp: () => unknown) => void) {
  const { steps, seed, strikeEvery, hasMark = true } = options;
  const server = await buildServer(hasMark ? [] : [withoutMark]);
  atEnd(server.remove);
  const postgres = await startPostgres();
  atEnd(postgres.stop);
  const env = {
    DATABASE_URL: await postgres.createDatabase(),
    COUNTERSIGN_SECRET: MASTER_SECRET,
    COUNTERSIGN_SETUP_TOKEN: SETUP_TOKEN,
    COUNTERSIGN_LOG_LEVEL: process.env.COUNTERSIGN_LOG_LEVEL ?? "silent",
    ...options.env,
  };
  const instances = await Promise.all([1, 2, 3].map(() => Instance.start(server.program, { dataDir: tmpdir(), env })));
  for (const instance of instances) atEnd(() => instance.kill());
  const urls = instances.map(({ url }) => url);
  const owner = await setUp(urls[0]);
  const claims = { withMcp: true, ifMatch: true, settleSeconds: SETTLE_SECONDS };
  const ledger = await connectLedger(new Tenant(urls[0], owner), claims, { timeout_ms: TIMEOUT_MS });
  atEnd(ledger.close);

  const jobs = jobsFor(steps, ledger.app, randomFrom(`${seed} jobs`));
  const users = new Users(urls, { agent: ledger.agent.token, owner }, randomFrom(`${seed} users`));
  const havoc = new Havoc(ledger.wire, randomFrom(`${seed} havoc`));
  // Long enough for every lease to run out.
  const freezeMs = (Number(options.env?.COUNTERSIGN_LIMIT_LEASE_SECONDS ?? DEFAULT_LIMITS.lease_seconds) + 1) * 1000;
  const done = new AbortController();
  const inTurn = pLimit(USERS_AT_ONCE);
  const working = jobs.map(async (job, index) => {
    await inTurn(() => users.carryOut(job, `job ${index}`));
    options.onPlanEnded?.(users.plans.length, jobs.length);
  });
  await Promise.all([
    havoc.rage(instances, postgres, { every: strikeEvery, freezeMs }, done.signal),
    Promise.all(working).finally(() => done.abort()),
  ]);

  const { plans, approved } = users;
  const [received, applied] = [ledger.wire.writes(), ledger.app.applied];
  const { awaiting, running } = await users.call("owner", "GET", "/plans/counts");
  return {
    havoc: havoc.counts,
    statuses: plans.flatMap((plan) => plan.steps.map(({ status }) => status)),
    succeededOverMcp: plans
      .flatMap(({ steps }) => steps)
      .filter((step) => step.status === "succeeded" && step.resource.startsWith("ledger_tools.")).length,
    writes: { received: received.length, applied: applied.length },
    violations: violationsOf({ plans, approved, received, applied, throttled: havoc.throttled }),
    openPlans: awaiting + running,
    chain: await users.call("owner", "GET", "/audit/verify"),
  };
}

/** Sends Steps through three instances on a real PostgreSQL while much goes wrong, and checks the App's own log. */
export async function runChaos(options: ChaosOptions) {
  const cleanUps: (() => unknown)[] = [];
  try {
    return await run(options, (cleanUp) => cleanUps.unshift(cleanUp));
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}
