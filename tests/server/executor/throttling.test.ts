import { expect } from "vitest";
import { statusesOf, write } from "@/tests/ledger/connect";
import { fault, ONE_PATCH, ONE_POST } from "@/tests/ledger/faults";
import { test } from "@/tests/ledger/fixtures";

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

test("the wait counts from the App's answer, though the read back is throttled too", async ({ gateway, ledger }) => {
  const plan = await ledger.propose(write.update(1, { name: "New" }));
  const limit = fault.answer(429, { "retry-after": "3" });
  let reads = 0;
  ledger.wire.intercept(ONE_PATCH, (exchange) => {
    ledger.wire.intercept({ method: "GET" }, (read) => ++reads === 1 && limit(read));
    return limit(exchange);
  });
  const waits: number[] = [];
  const { unsafe } = gateway.services.database;
  // The stored time of the next try shows the wait, however slow the machine is.
  const watching = setInterval(async () => {
    const row = await unsafe.plan.findFirst({ where: { id: plan.id, leaseToken: null, status: "running" } });
    const attempt = row && (await unsafe.attempt.findFirst({ where: { planId: plan.id, number: 1 } }));
    if (row?.dueAt && attempt?.endedAt && row.dueAt.getTime() - Date.now() > 1_000)
      waits.push(reads > 1 ? -1 : row.dueAt.getTime() - attempt.endedAt.getTime());
  }, 100);
  const ended = await ledger.finish(plan).finally(() => clearInterval(watching));

  expect(ended.status).toBe("completed");
  expect(Math.min(...waits)).toBeGreaterThanOrEqual(2_990);
  expect(waits).not.toEqual([]);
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
