import { execFileSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { CLERK, ledgerConfiguration, write } from "@/tests/ledger/connect";
import { fault } from "@/tests/ledger/faults";
import { Instance } from "@/tests/ledger/instance";
import { Client } from "@/tests/support/client";
import { startPostgres } from "@/tests/support/postgres";
import { findPostgres } from "@/tests/support/programs";
import { emptyStorage } from "@/tests/support/storage";
import { setUp, Tenant } from "@/tests/support/tenant";
import { contract, startApp } from "./app";
import { STORED_APP_URL } from "./app-address";
import { answersAbout, type LeftPlan, type Stored } from "./stored";

const APPROVER = "approver@example.com";
const [DONE, UNKNOWN, SKIPPED, EXCLUDED] = ["succeeded", "unknown", "skipped", "excluded"];

const replace = (id: number, name: string) => ({ ...write.update(id, { name }), resource: "ledger.profile" });
const rename = (id: number, name: string) => write.update(id, { name });
const entryOnFirst = (memo: string) => ({ ...write.entry(0, memo), parent: { account: { $step: 0, path: "/id" } } });

async function until(what: string, holds: () => Promise<unknown> | unknown): Promise<void> {
  for (const deadline = Date.now() + 60_000; !(await holds()); await sleep(50)) {
    if (Date.now() > deadline) throw new Error(`Waited in vain until ${what}`);
  }
}

/** Brings Plans into every state, one after the other. The accounts that they create are 41, 42 and so on. */
async function leavePlans({ instance, tenant, agent, approver, wire, hasActiveJob }) {
  const plans: Record<string, Omit<LeftPlan, "answers">> = {};

  /** `stop` is the fault point at which the Plan will stand still. */
  async function propose(name: string, items: object[], ends: string[], sends: string[] = [], stop?: string) {
    const proposal = { items, reason: stop, dedupe_key: name === "awaiting, with no key" ? undefined : name };
    const { id, hash } = (await agent.call("data_mutate_batch", proposal)).plan;
    plans[name] = { id, hash, proposal, ends, sends };
    return plans[name];
  }
  async function stopAt(stop: string, name: string, items: object[], ends: string[], sends: string[] = []) {
    const { id } = await tenant.approve(await propose(name, items, ends, sends, stop));
    await until(`"${name}" stops`, () => instance.parked.has(id));
  }
  async function revise(plan, steps: object[]) {
    plan.hash = (await tenant.owner.post(`/plans/${plan.id}/revise`, { hash: plan.hash, steps })).plan.hash;
    return plan;
  }
  const finish = async (plan) => agent.ended(await tenant.approve(plan));
  const disturb = (path: string, handler) =>
    wire.intercept({ method: path.split(" ")[0], path: path.split(" ")[1], times: 1 }, handler);

  const finished = await propose("finished", [rename(1, "Tpyo"), write.create("Made")], [DONE, DONE]);
  await finish(await revise(finished, [{ index: 0, input: { name: "Typo" }, comment: "Spelling" }]));
  const undone = await finish(await propose("being undone", [rename(2, "Regretted")], [DONE]));
  const { id, hash } = (await tenant.owner.post(`/plans/${undone.id}/undo`)).plan;
  plans["awaiting Undo"] = { id, hash, ends: [DONE], sends: ["PATCH /accounts/2 name=Account 2"] };
  await tenant.decide("reject", await propose("rejected", [write.charge(3, "rejected")], [SKIPPED]));
  disturb("POST /accounts/4/charge", fault.writeThenAnswer(502));
  await finish(await propose("unknown", [write.charge(4, "unknown"), write.charge(5, "rest")], [UNKNOWN, SKIPPED]));

  await propose("awaiting, with no key", [rename(6, "No key")], [DONE], ["PATCH /accounts/6 name=No key"]);
  await propose("awaiting a PUT", [replace(7, "Put")], [DONE], ["PUT /accounts/7 name=Put owner=finance"]);
  await propose(
    "awaiting, with a reference",
    [write.create("Later"), entryOnFirst("on later")],
    [DONE, DONE],
    ["POST /accounts name=Later", "POST /accounts/44/entries memo=on later"],
  );
  const items = [rename(8, "Proposed"), write.charge(9, "left out")];
  const edited = await propose("awaiting, edited", items, [DONE, EXCLUDED], ["PATCH /accounts/8 name=Edited"]);
  await revise(edited, [
    { index: 0, input: { name: "Edited" } },
    { index: 1, excluded: true },
  ]);
  const voted = await propose("awaiting a second vote", [write.delete(10)], [DONE], ["DELETE /accounts/10"]);
  await tenant.approve(voted, approver);

  await stopAt(
    "step_ended",
    "between Steps",
    [write.create("Half"), entryOnFirst("on half"), rename(11, "Second half")],
    [DONE, DONE, DONE],
    ["POST /accounts/42/entries memo=on half", "PATCH /accounts/11 name=Second half"],
  );
  const twice = [rename(12, "First"), rename(12, "Second")];
  await stopAt("step_ended", "between Steps on one record", twice, [DONE, DONE], ["PATCH /accounts/12 name=Second"]);
  await stopAt("stale_checked", "holding its record", [rename(13, "Held")], [DONE], ["PATCH /accounts/13 name=Held"]);

  const charges = (account: number) => [write.charge(account, "doubt"), write.charge(account, "after doubt")];
  await stopAt("marked", "marked, not safe to repeat", charges(14), [UNKNOWN, SKIPPED]);
  await stopAt("marked", "marked, with a probe", [write.entry(15)], [DONE], ["POST /accounts/15/entries memo=entry"]);
  await stopAt("sent", "sent, not safe to repeat", charges(16), [UNKNOWN, SKIPPED]);
  await stopAt("sent", "sent, with a probe", [write.entry(17)], [DONE]);
  await stopAt("sent", "sent, under a key", [write.create("Keyed")], [DONE], ["POST /accounts name=Keyed"]);
  await stopAt("sent", "sent, a PUT", [replace(18, "Sent")], [DONE]);

  const answered = "answer_kept";
  await stopAt(answered, "accepted", charges(19), [DONE, DONE], ["POST /accounts/19/charge memo=after doubt"]);
  disturb("PATCH /accounts/20", fault.writeThenAnswer(502));
  await stopAt(answered, "answered 502", [rename(20, "Written")], [DONE]);
  disturb("PATCH /accounts/21", async ({ respond }) => {
    await new Client(wire.url, undefined, "").send("PATCH", "/accounts/21", { name: "Theirs" });
    respond({ status: 412, body: { message: "The account has changed" } });
  });
  await stopAt(answered, "answered 412", [rename(21, "Ours")], ["stale"]);
  disturb("PATCH /accounts/22", fault.answer(422));
  await stopAt(answered, "answered 422", [rename(22, "Refused")], ["failed"]);
  disturb("POST /accounts/23/credit", fault.answer(429, { "retry-after": "1" }));
  await stopAt(answered, "answered 429", [write.credit(23)], [DONE], ["POST /accounts/23/credit memo=credit"]);

  disturb("POST /accounts/24/credit", fault.answer(429, { "retry-after": "240" }));
  const waiting = await propose("waiting", [write.credit(24)], [DONE], ["POST /accounts/24/credit memo=credit"]);
  await tenant.approve(waiting);
  await until("a Step waits", async () => (await tenant.owner.get(`/plans/${waiting.id}`)).plan.steps[0].error);

  // The worker stands still with the first of these jobs, so the second stays in the queue.
  const approved = (name: string, account: number) =>
    stopAt("plan_approved", name, [write.charge(account)], [DONE], [`POST /accounts/${account}/charge memo=charge`]);
  await approved("approved, its job taken", 25);
  await until("a job is taken", () => hasActiveJob(plans["approved, its job taken"].id));
  await approved("approved, its job queued", 26);
  return plans;
}

function dump(url: string, ...sections: string[]): string {
  const program = join(dirname(realpathSync(findPostgres() ?? "")), "pg_dump");
  const flags = ["--no-owner", "--no-privileges", "--rows-per-insert=1000", ...sections.map((s) => `--section=${s}`)];
  // Comments, and commands that only psql knows.
  return execFileSync(program, [...flags, url], { encoding: "utf8" }).replace(/^(--|\\(un)?restrict ).*\n/gm, "");
}

/** Runs the server of the release in `checkout` from its source, and kills it in the middle of its work. */
export async function killServer(checkout: string): Promise<Stored> {
  const [postgres, storage, { wire, close }] = await Promise.all([startPostgres(), emptyStorage(), startApp()]);
  const url = await postgres.createDatabase();
  const database = new pg.Client(url);
  await database.connect();
  const instance = await Instance.start(join(checkout, "tests/ledger/instance-main.ts"), storage, {
    NODE_OPTIONS: `--import tsx --import ${new URL("app-address.ts", import.meta.url)}`,
    TSX_TSCONFIG_PATH: join(checkout, "tsconfig.json"),
    FORWARD_APP_TO: wire.url,
    DATABASE_URL: url,
    PARK: "yes",
    COUNTERSIGN_LIMIT_CONNECTION_WRITES: "100",
  });
  try {
    const owner = await setUp(instance.url);
    const tenant = new Tenant(instance.url, owner);
    const { roles, members, ...rest } = ledgerConfiguration(tenant, STORED_APP_URL);
    await tenant.apply({
      ...rest,
      apps: [contract()],
      roles: [...roles, { name: "second", permissions: ["approvals.decide", "ledger.*"] }],
      members: [...members, { email: APPROVER, roles: ["second"] }],
      rules: [{ name: "two-to-delete", operations: ["account.delete"], outcome: "review", approvals: 2 }],
    });
    const [agent, approver] = [await tenant.agent("bookkeeper", { principal: CLERK }), await tenant.join(APPROVER)];
    const active = "SELECT FROM pgboss.job WHERE state = 'active' AND data->>'planId' = $1";
    const hasActiveJob = async (id: string) => (await database.query(active, [id])).rowCount;

    const plans: Stored["plans"] = {};
    for (const [name, plan] of Object.entries(
      await leavePlans({ instance, tenant, agent, approver, wire, hasActiveJob }),
    )) {
      plans[name] = { ...plan, answers: await answersAbout(plan.id, tenant.owner, agent) };
    }
    const { head } = await tenant.owner.get("/audit/verify");
    await instance.kill();
    return {
      killedAt: Date.now(),
      gatewayUrl: instance.url,
      tokens: { owner, approver: approver.token, agent: agent.token },
      auditHead: head,
      plans,
      writes: wire.writes().filter(({ forwarded }) => forwarded),
      sql: { tables: dump(url, "pre-data", "data"), constraints: dump(url, "post-data") },
    };
  } finally {
    await Promise.all([instance.kill(), database.end(), close()]);
    await postgres.stop();
    storage.remove();
  }
}
