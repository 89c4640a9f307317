import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import type { RunningServer } from "@/lib/cli/server";
import { type Ledger, statusesOf, write } from "@/tests/ledger/connect";
import { fault, ONE_POST } from "@/tests/ledger/faults";
import { openLedger } from "@/tests/ledger/fixtures";
import { buildServer, Instance } from "@/tests/ledger/instance";
import { Agent } from "@/tests/support/client";
import { startGateway } from "@/tests/support/gateway";
import { listen } from "@/tests/support/listen";
import { noticesOf } from "@/tests/support/mail-fixtures";
import { connectNotes } from "@/tests/support/notes";
import { startSmtp } from "@/tests/support/smtp";
import { migratedStorage } from "@/tests/support/storage";
import { OWNER, setUp, Tenant } from "@/tests/support/tenant";

/** Instances on one database. Unless a test says otherwise, they sweep only as they start. */
async function cluster(limits: Record<string, number>, env = {}) {
  const storage = await migratedStorage();
  Object.assign(storage.env, env);
  for (const [name, value] of Object.entries({ sweep_seconds: 86_400, ...limits }))
    storage.env[`COUNTERSIGN_LIMIT_${name.toUpperCase()}`] = String(value);
  const running = new Set<RunningServer>();
  const claims: { id: string; by: number }[] = [];
  const stop = async (server) => running.delete(server) && (await server.close());
  onTestFinished(() => Promise.all([...running].map(stop)).then(storage.remove));
  let count = 0;
  async function start() {
    const by = count++;
    const reach = (point, id) => void (point === "plan_claimed" && claims.push({ id, by }));
    const server = await startGateway({ storage, reach });
    running.add(server);
    return server;
  }
  return { storage, claims, start, stop };
}

/** The tenant and its agent talk only to the first instance. */
async function twoInstances(limits: Record<string, number> = {}, env = {}) {
  const { start, ...rest } = await cluster(limits, env);
  const [first, second] = [await start(), await start()];
  const token = await setUp(first.url);
  const tenant = new Tenant(first.url, token);
  const ledger = await openLedger(tenant, {}, { timeout_ms: 60_000 });
  return { ...rest, start, first, second, token, tenant, ledger, database: second.services.database };
}

/** Keeps every write from the App until the test lets it through. */
function holdWrites({ wire }: Ledger) {
  const held: (() => void)[] = [];
  const remove = wire.intercept({ method: "POST" }, () => new Promise<void>((release) => held.push(release)));
  const releaseAll = () => {
    remove();
    for (const release of held) release();
  };
  onTestFinished(releaseAll);
  return { held, releaseAll };
}

async function proposeCharges(ledger: Ledger, count: number) {
  const plans = [];
  for (let at = 0; at < count; at++) plans.push(await ledger.propose(write.charge(ledger.app.add(), `Charge ${at}`)));
  return plans;
}

const idsOf = (rows) => rows.map(({ id }) => id);

describe("a backlog", () => {
  test.for(["connection_writes", "tenant_steps"])("is shared, as far as %s leaves each room", async (limit) => {
    const { tenant, ledger, claims, database } = await twoInstances({ [limit]: 2 });
    const { held, releaseAll } = holdWrites(ledger);
    const plans = await proposeCharges(ledger, 12);
    for (const plan of plans) await tenant.approve(plan);

    await expect.poll(() => held).toHaveLength(4);
    expect(claims.map(({ by }) => by).sort()).toEqual([0, 0, 1, 1]);
    expect(await database.unsafe.plan.count({ where: { leaseToken: null } })).toBe(8);

    releaseAll();
    for (const plan of plans) expect(await ledger.agent.ended(plan)).toMatchObject({ status: "completed" });
    expect(ledger.wire.writes()).toHaveLength(12);
  });

  test("keeps to a Connection's own limit of writes, on all instances together", async () => {
    const { tenant, ledger, second, token } = await twoInstances();
    await tenant.apply({ connections: [{ ...ledger.configuration.connections[0], limits: { writes: 1 } }] });
    let open = 0;
    ledger.wire.intercept({ method: "POST" }, async (exchange) => {
      const isAlone = ++open === 1;
      await sleep(150);
      open--;
      if (!isAlone) fault.answer(500)(exchange);
    });
    const plans = [];
    for (const id of [1, 2, 3, ledger.app.add()])
      plans.push(await ledger.propose([write.charge(id, "a"), write.charge(id, "b")]));
    const tenants = [tenant, new Tenant(second.url, token)];
    await Promise.all(plans.map((plan, at) => tenants[at % 2].approve(plan)));

    for (const plan of plans) expect(await ledger.agent.ended(plan)).toMatchObject({ status: "completed" });
    expect(ledger.app.applied).toHaveLength(8);
  });

  test("starts in the order of approval, whichever instance has room", async () => {
    const { tenant, ledger, claims } = await twoInstances({ connection_writes: 1 });
    const { held } = holdWrites(ledger);
    const proposed = await proposeCharges(ledger, 8);
    const approved = [5, 2, 7, 0, 3, 6, 1, 4].map((at) => proposed[at]);
    for (const plan of approved) await tenant.approve(plan);

    for (const at of approved.keys()) {
      await expect.poll(() => held).toHaveLength(Math.min(at + 2, approved.length));
      held[at]();
    }
    expect(idsOf(claims)).toEqual(idsOf(approved));
    expect(new Set(claims.map(({ by }) => by))).toEqual(new Set([0, 1]));
  });

  test("drains without waiting for a poll between its Plans", async () => {
    const { tenant, ledger, first, second, stop } = await twoInstances({ connection_writes: 1 });
    await stop(second);
    const { releaseAll } = holdWrites(ledger);
    const plans = await proposeCharges(ledger, 5);
    for (const plan of plans) await tenant.approve(plan);
    await first.services.jobs.stop();

    releaseAll();
    for (const plan of plans) expect(await ledger.agent.ended(plan)).toMatchObject({ status: "completed" });
  });

  test("on a hanging Connection holds up no other, and a Plan that comes to it waits for room", async () => {
    const { tenant, ledger, database } = await twoInstances({ connection_writes: 1, tenant_steps: 2 });
    const notes = await connectNotes(tenant);
    onTestFinished(notes.close);
    const [clerk] = ledger.configuration.members;
    const bindings = { ledger: { crn: tenant.crn("ledger") }, notes: { crn: tenant.crn("notes") } };
    await tenant.apply({
      roles: [{ name: "notes-too", permissions: ["notes.*"] }],
      members: [{ ...clerk, roles: [...clerk.roles, "notes-too"], attributes: { login: "writer" } }],
      policies: [{ name: "everything", statements: [{ effect: "allow", connections: ["*"], operations: ["*"] }] }],
      agents: [{ name: "both", policies: ["everything"], bindings }],
    });
    const agent = await tenant.agent("both", { principal: clerk.email });
    const { held, releaseAll } = holdWrites(ledger);
    for (const plan of await proposeCharges(ledger, 6)) await tenant.approve(plan);
    await expect.poll(() => held).toHaveLength(2);

    const retitle = { resource: "notes.note", operation: "update", id: "1", input: { title: "First" } };
    const { plan } = await agent.call("data_mutate_batch", { items: [retitle, write.charge(1, "Last")] });
    await tenant.approve(plan);
    const row = () => database.unsafe.plan.findUnique({ where: { id: plan.id } });
    await expect.poll(row).toMatchObject({ status: "running", leaseToken: null });
    const later = await tenant.approve(await notes.proposeUpdate(2, { title: "Not held up" }));
    expect(await notes.agent.ended(later)).toMatchObject({ status: "completed" });
    expect(held).toHaveLength(2);

    releaseAll();
    expect(statusesOf(await agent.ended(plan))).toEqual(["succeeded", "succeeded"]);
  });
});

describe("with no sweep, and the instance that made the job gone", () => {
  test("a Plan resumes after its wait", async () => {
    const { tenant, ledger, first, second, stop, claims } = await twoInstances();
    const plan = await ledger.propose(write.credit(1));
    ledger.wire.intercept(ONE_POST, fault.answer(429, { "retry-after": "3" }));
    await tenant.approve(plan);
    await expect.poll(() => ledger.wire.writes()).toHaveLength(1);
    await stop(first);

    expect(await new Agent(second.url, ledger.agent.token).ended(plan)).toMatchObject({ status: "completed" });
    expect(claims.at(-1)).toEqual({ id: plan.id, by: 1 });
  });

  test("a Plan that was handed back goes on long before its lease would end", async () => {
    const { tenant, ledger, first, second, stop, claims } = await twoInstances({ lease_seconds: 3_600 });
    const inFlight = ledger.wire.hold({ method: "POST" });
    const plan = await tenant.approve(await ledger.propose([write.charge(1), write.charge(2)]));
    await inFlight.arrived;
    const [holder, rival] = claims[0].by === 0 ? [first, second] : [second, first];
    const stopped = stop(holder);
    await expect.poll(() => holder.services.stopping.aborted).toBe(true);
    inFlight.release();
    await stopped;

    expect(statusesOf(await new Agent(rival.url, ledger.agent.token).ended(plan))).toEqual(["succeeded", "succeeded"]);
    expect(claims.map(({ by }) => by).sort()).toEqual([0, 1]);
  });

  test("Plans that nobody decides expire", async () => {
    const { ledger, first, stop, database } = await twoInstances({ review_seconds: 3 });
    await proposeCharges(ledger, 3);
    await stop(first);
    await expect.poll(() => database.unsafe.plan.count({ where: { approval: "expired" } })).toBe(3);
  });

  test("a mail goes once its burst is over, and a webhook is tried again", async () => {
    const smtp = await startSmtp();
    let isDown = true;
    const hook = await listen((_, response) => void response.writeHead(isDown ? 503 : 200).end());
    onTestFinished(() => Promise.all([smtp.close(), hook.close()]).then(() => {}));
    const limits = { mail_quiet_seconds: 3, notice_retry_seconds: 3 };
    const { tenant, ledger, first, second, stop, token, database } = await twoInstances(limits, { SMTP_URL: smtp.url });
    await tenant.apply({
      notifications: [{ events: ["plan.awaiting"], email: "approvers", webhook: { url: hook.url } }],
    });
    await ledger.propose(write.charge(1));
    await expect.poll(() => database.unsafe.notice.count({ where: { result: { not: null } } })).toBe(1);
    await stop(first);
    isDown = false;

    expect(await noticesOf(new Tenant(second.url, token), 2)).toMatchObject([
      { channel: "standard", status: "sent", attempts: 2 },
      { channel: "email", status: "sent", attempts: 1 },
    ]);
    expect(smtp.to(OWNER)).toHaveLength(1);
  });

  test("a dead instance's Plan is taken over, even if it died holding the job", async () => {
    const [server, { storage, start }] = [await buildServer(), await cluster({ lease_seconds: 2 })];
    const first = await Instance.start(server.program, storage);
    onTestFinished(() => first.kill().then(server.remove));
    const tenant = new Tenant(first.url, await setUp(first.url));
    const ledger = await openLedger(tenant, {}, { timeout_ms: 60_000 });
    const plan = await ledger.propose(write.charge(1));
    const staleCheck = ledger.wire.hold({ path: "/accounts/1" });
    await tenant.approve(plan);
    await staleCheck.arrived;
    const second = await start();

    await first.kill();
    const held = "UPDATE pgboss.job SET state = 'active', started_on = now() WHERE name = 'execute'";
    await second.services.database.unsafeSql(held);
    expect(await new Agent(second.url, ledger.agent.token).ended(plan)).toMatchObject({ status: "completed" });
    expect(ledger.wire.writes()).toHaveLength(1);
  });
});

test("two instances purge once in each period between them", async () => {
  const { first, second, database } = await twoInstances({ clearing_seconds: 1 });
  const { id: accountId } = await database.unsafe.account.findFirstOrThrow();
  await database.unsafe.browserSession.create({ data: { id: "old", accountId, expiresAt: new Date(0) } });
  await expect.poll(() => database.unsafe.browserSession.count({ where: { id: "old" } })).toBe(0);

  const rounds = `SELECT count(*)::int AS "rounds", count(DISTINCT date_trunc('second', created_on))::int AS "seconds"
    FROM pgboss.job WHERE name = 'purge' AND state = 'completed'`;
  await expect.poll(async () => (await first.services.database.unsafeSql(rounds))[0].rounds).toBeGreaterThan(3);
  const [counts] = await second.services.database.unsafeSql(rounds);
  expect(counts.rounds).toBe(counts.seconds);
});

describe("the sweep rescues a Plan whose job was deleted", () => {
  /** Its wait is an hour long, and is then cut short behind the queue's back. */
  async function loseJob({ tenant, ledger, database }) {
    ledger.wire.intercept(ONE_POST, fault.answer(429, { "retry-after": "3600" }));
    const plan = await tenant.approve(await ledger.propose(write.credit(1)));
    await expect.poll(async () => (await ledger.read(plan)).steps[0].error?.detail).toContain("Not now");
    const soon = "SELECT FROM pgboss.job WHERE name = 'execute' AND start_after < now() + interval '1 minute'";
    await expect.poll(() => database.unsafeSql(soon)).toEqual([]);
    await database.unsafeSql("DELETE FROM pgboss.job WHERE name = 'execute'");
    await database.unsafe.plan.update({ where: { id: plan.id }, data: { dueAt: new Date(0) } });
    return plan;
  }

  test("in its next round", async () => {
    const instances = await twoInstances({ sweep_seconds: 2, lease_seconds: 2 });
    expect(await instances.ledger.agent.ended(await loseJob(instances))).toMatchObject({ status: "completed" });
  });

  test("as an instance starts, beside a job in the queue of an earlier version", async () => {
    const instances = await twoInstances({ lease_seconds: 2 });
    const { ledger, database, start } = instances;
    const plan = await loseJob(instances);
    const { tenantId } = await database.unsafe.plan.findUniqueOrThrow({ where: { id: plan.id } });
    await database.unsafeSql("SELECT pgboss.create_queue('plan', '{}')");
    await database.unsafeSql("INSERT INTO pgboss.job (name, data) VALUES ('plan', $1)", { tenantId, planId: plan.id });

    await start();
    expect(await ledger.agent.ended(plan)).toMatchObject({ status: "completed" });
    expect(ledger.wire.writes()).toHaveLength(2);
  });
});
