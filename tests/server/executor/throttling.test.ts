import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { statusesOf, write } from "@/tests/ledger/connect";
import { fault, ONE_PATCH, ONE_POST } from "@/tests/ledger/faults";
import { openLedger, test } from "@/tests/ledger/fixtures";

const LIMITED = {
  "429": () => fault.answer(429, { "retry-after": "1" }),
  "403 with Retry-After": () => fault.answer(403, { "retry-after": "1" }),
  "403 with a reset time": () =>
    fault.answer(403, { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(Math.ceil(Date.now() / 1000)) }),
};

test.for(Object.keys(LIMITED))(
  "under a rate limit by %s, writes of each effect land once",
  async (kind, { ledger }) => {
    const items = [write.create("a"), write.update(1, { name: "b" }), write.entry(2), write.charge(3)];
    const plan = await ledger.propose(items);
    // It counts reads too, and gives five more requests half a second after it has refused one.
    let [left, opens] = [2, Number.POSITIVE_INFINITY];
    let refused = 0;
    ledger.wire.intercept({}, (exchange) => {
      if (Date.now() >= opens) [left, opens] = [5, Number.POSITIVE_INFINITY];
      if (left-- > 0) return;
      opens = Math.min(opens, Date.now() + 500);
      refused++;
      return LIMITED[kind]()(exchange);
    });

    const { steps } = await ledger.finish(plan);
    expect(steps).toMatchObject(items.map(() => ({ status: "succeeded", error: null, mismatches: [] })));
    expect(ledger.app.applied.map(({ operation }) => operation)).toEqual(["create", "update", "entry", "charge"]);
    expect(refused).toBeGreaterThan(1);
  },
);

test("the wait counts from the App's answer, though the read back is throttled too", async ({
  gateway,
  tenant,
  ledger,
}) => {
  const limit = fault.answer(429, { "retry-after": "3600" });
  ledger.wire.intercept(ONE_PATCH, (exchange) => {
    ledger.wire.intercept({ method: "GET", times: 1 }, limit);
    return limit(exchange);
  });
  const { id } = await tenant.approve(await ledger.propose(write.update(1, { name: "New" })));
  const { database } = gateway.services;
  const waiting = () => database.unsafe.plan.findFirst({ where: { id, status: "running", leaseToken: null } });
  await expect.poll(waiting).not.toBeNull();
  const { tenantId, dueAt } = await waiting();
  expect(Math.round((dueAt - Date.now()) / 600_000)).toBe(6);

  // The hour passes. A second wait would outlast the test.
  await database.forTenant(tenantId).transaction(async (tx) => {
    await tx.attempt.updateMany({ where: { planId: id }, data: { endedAt: new Date(Date.now() - 3_601_000) } });
    await tx.plan.updateMany({ where: { id }, data: { dueAt: new Date() } });
    await tx.enqueue("execute", 0);
  });
  expect((await ledger.agent.ended({ id })).status).toBe("completed");
});

test("a throttled Step is checked for staleness again, and can be cancelled while it waits", async ({
  tenant,
  ledger,
}) => {
  ledger.wire.intercept(ONE_PATCH, (exchange) => {
    ledger.app.edit(1, { name: "Theirs" });
    return fault.answer(429, { "retry-after": "0" })(exchange);
  });
  expect(statusesOf(await ledger.run(write.update(1, { name: "Ours" })))).toEqual(["stale"]);

  ledger.wire.intercept(ONE_POST, fault.answer(429, { "retry-after": "600" }));
  const plan = await tenant.approve(await ledger.propose(write.charge(2)));
  await expect.poll(async () => (await ledger.read(plan)).steps[0]).toMatchObject({ status: "pending", error: {} });
  await ledger.agent.call("plan_cancel", { plan_id: plan.id });
  expect(statusesOf(await ledger.agent.ended(plan))).toEqual(["skipped"]);
  expect(ledger.app.applied).toEqual([]);
});

test("an App that writes and then says 429 does not get the write again", async ({ ledger }) => {
  ledger.wire.intercept(ONE_PATCH, fault.writeThenAnswer(429));
  expect(statusesOf(await ledger.run(write.update(1, { name: "New" })))).toEqual(["unknown"]);
  expect(ledger.wire.writes()).toHaveLength(1);
});

test("a plain 403 fails, and a 503 is in doubt unless the Contract says that it writes nothing", async ({
  tenant,
  ledger,
}) => {
  ledger.wire.intercept(ONE_POST, fault.answer(403, { "x-ratelimit-remaining": "12" }));
  expect(statusesOf(await ledger.run(write.charge(1)))).toEqual(["failed"]);
  ledger.wire.intercept(ONE_POST, fault.answer(503, { "retry-after": "0" }));
  expect(statusesOf(await ledger.run(write.charge(2)))).toEqual(["unknown"]);

  const { apps, agents } = ledger.configuration;
  await tenant.apply({ apps: [{ ...apps[0], http: { throttle_statuses: [503] } }], agents });
  ledger.wire.intercept(ONE_POST, fault.answer(503));
  expect(statusesOf(await ledger.run(write.charge(3)))).toEqual(["succeeded"]);
  expect(ledger.app.applied).toMatchObject([{ id: 3 }]);
});

test("a Connection's limits hold its reads to so many at once, also in a Run from before them", async ({
  tenant,
  ledger,
}) => {
  const read = (id) => ledger.agent.call("data_detail", { resource: "ledger.account", id: String(id) });
  await read(1);
  await tenant.apply({ connections: [{ ...ledger.configuration.connections[0], limits: { reads: 2 } }] });
  let [open, most] = [0, 0];
  ledger.wire.intercept({}, async () => {
    most = Math.max(most, ++open);
    await sleep(100);
    open--;
  });
  await Promise.all([1, 2, 3, 1, 2, 3].map(read));
  expect(most).toBeLessThanOrEqual(2);
});

test("requests_per_second spaces reads and writes, and a wait that is too long is refused", async ({ tenant }) => {
  const ledger = await openLedger(tenant, {}, { limits: { requests_per_second: 4 } });
  const started = performance.now();
  expect((await ledger.run([1, 2].map((id) => write.update(id, { name: "New" })))).status).toBe("completed");
  // Two reads for the proposal, and three requests for each Step.
  expect(performance.now() - started).toBeGreaterThanOrEqual(7 * 250);

  const warningsAt = async (requests_per_second) =>
    (await tenant.apply({ connections: [{ ...ledger.configuration.connections[0], limits: { requests_per_second } }] }))
      .warnings;
  expect(await warningsAt(0.01)).toEqual([]);
  expect(await warningsAt(0.001)).toEqual([
    { path: "/connections/0/limits/requests_per_second", message: expect.stringContaining("no record can be changed") },
  ]);
  const read = () => ledger.agent.call("data_detail", { resource: "ledger.account", id: "1" });
  await read();
  await expect(read()).rejects.toMatchObject({ code: "rate_limited" });
});

test("reads that queue behind a Connection's rate do not time out", async ({ tenant }) => {
  const ledger = await openLedger(tenant, {}, { timeout_ms: 1000, limits: { reads: 1, requests_per_second: 5 } });
  const read = () => ledger.agent.call("data_detail", { resource: "ledger.account", id: "1" });
  await expect(Promise.all(Array.from({ length: 9 }, read))).resolves.toHaveLength(9);
});
