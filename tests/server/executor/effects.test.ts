import { describe, expect } from "vitest";
import { statusesOf, write } from "@/tests/ledger/connect";
import { fault, ONE_PATCH, ONE_POST } from "@/tests/ledger/faults";
import { openLedger, test } from "@/tests/ledger/fixtures";
import { startRecorder } from "@/tests/support/recorder";

const keysOf = ({ wire }) => wire.writes().map(({ headers }) => headers["idempotency-key"]);

describe("idempotent", () => {
  test("a lost answer is asked for again under the same key, and each Step has its own", async ({ ledger }) => {
    ledger.wire.intercept(ONE_POST, fault.lostAnswer);
    const plan = await ledger.run([write.create("Travel"), write.credit(1)]);

    expect(plan).toMatchObject({ status: "completed", steps: [{ id: "4", result: { name: "Travel" } }, {}] });
    const [first, repeat, next] = keysOf(ledger);
    expect([repeat === first, next === first]).toEqual([true, false]);
    expect(ledger.app.applied).toMatchObject([{ operation: "create" }, { operation: "credit" }]);
  });

  test("nothing is repeated once the App may have forgotten the key", async ({ tenant }) => {
    const ledger = await openLedger(tenant, { retentionSeconds: 1 });
    ledger.wire.intercept(ONE_POST, fault.answer(503, { "retry-after": "2" }));
    const plan = await ledger.run(write.create("Travel"));

    expect(plan).toMatchObject({ status: "partial", steps: [{ status: "unknown" }] });
    expect(plan.steps[0].error.detail).toContain("no longer keeps its idempotency key");
    expect(ledger.wire.writes()).toHaveLength(1);
  });

  test("a repeat waits for Retry-After, after a 503 and after a 429", async ({ ledger }) => {
    const times: number[] = [];
    ledger.wire.intercept({ method: "POST" }, (exchange) => {
      const count = times.push(Date.now());
      if (count % 2 === 1) fault.answer(count === 1 ? 503 : 429, { "retry-after": "1" })(exchange);
    });
    expect(await ledger.run([write.create("a"), write.create("b")])).toMatchObject({ status: "completed" });
    expect(Math.min(times[1] - times[0], times[3] - times[2])).toBeGreaterThanOrEqual(990);
  });

  test("a refusal after ambiguity is unknown, never failed", async ({ ledger }) => {
    ledger.wire.intercept(ONE_POST, fault.lostAnswer);
    ledger.wire.intercept(ONE_POST, fault.answer(422));
    expect(statusesOf(await ledger.run(write.create("Travel")))).toEqual(["unknown"]);
  });
});

describe("reconcilable", () => {
  test("a write whose marker is found has succeeded, and is not sent again", async ({ ledger }) => {
    ledger.wire.intercept(ONE_POST, fault.writeThenAnswer(500));
    const plan = await ledger.run(write.entry(1, "Rent"));

    expect(plan.steps[0]).toMatchObject({ status: "succeeded", id: "1", result: { memo: "Rent" } });
    expect(ledger.wire.writes()).toHaveLength(1);
  });

  test("a conclusive probe allows a repeat only after the settle time, and only the marker counts", async ({
    ledger,
  }) => {
    const times: number[] = [];
    ledger.wire.intercept({ method: "POST" }, ({ reset }) => times.push(Date.now()) === 1 && reset());
    ledger.wire.intercept({ method: "GET", path: "/accounts/1/entries" }, ({ respond }) =>
      respond({ status: 200, body: [{ id: 9, memo: "Rent", client_ref: "another" }] }),
    );
    expect((await ledger.run(write.entry(1, "Rent"))).steps[0]).toMatchObject({ status: "succeeded", id: "1" });
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(990);
    expect(ledger.app.applied).toHaveLength(1);
  });

  test("a write that lands within the settle time is found", async ({ tenant }) => {
    const ledger = await openLedger(tenant, { settleSeconds: 2 });
    let land: () => unknown = () => {};
    ledger.wire.intercept(ONE_POST, ({ reset, forward }) => {
      land = forward;
      reset();
    });
    ledger.wire.intercept({ path: "/accounts/1/entries", times: 1 }, ({ forward }) => forward().then(land));
    expect(await ledger.run(write.entry(1))).toMatchObject({ status: "completed" });
    expect(ledger.wire.writes()).toHaveLength(1);
  });

  test.for([
    ["is inconclusive", { conclusive: false }, 200],
    ["is broken", {}, 404],
  ])("nothing is repeated where the probe %s", async ([, claims, status], { tenant }) => {
    const ledger = await openLedger(tenant, claims);
    ledger.wire.intercept(ONE_POST, fault.lostRequest);
    ledger.wire.intercept({ path: "/accounts/1/entries" }, ({ respond }) => respond({ status, body: [] }));
    expect(statusesOf(await ledger.run(write.entry(1)))).toEqual(["unknown"]);
    expect(ledger.wire.writes()).toHaveLength(1);
  });

  test("an update, an action with sets and a delete are probed by reading the record", async ({ ledger }) => {
    const items = (id) => [write.update(id, { name: "New" }), write.close(id), write.delete(id)];
    const stop = ledger.wire.intercept(
      {},
      (exchange) => exchange.request.method !== "GET" && fault.lostAnswer(exchange),
    );
    expect(statusesOf(await ledger.run(items(1)))).toEqual(["succeeded", "succeeded", "succeeded"]);

    stop();
    ledger.wire.intercept({}, ({ request, reset }) => request.method !== "GET" && reset());
    for (const item of items(2)) expect(statusesOf(await ledger.run(item))).toEqual(["unknown"]);
    expect(ledger.wire.writes()).toHaveLength(6);
  });

  test("values that cannot be read, or were there anyway, prove nothing", async ({ ledger }) => {
    ledger.wire.intercept({ method: "PATCH" }, fault.lostRequest);
    const items = [write.update(1, { remark: "x" }), write.update(2, { remark: "x", owner: "finance" })];
    expect(statusesOf(await ledger.run(items, { on_error: "continue" }))).toEqual(["unknown", "unknown"]);
  });

  test("a read that fails is repeated", async ({ ledger }) => {
    const plan = await ledger.propose(write.update(1, { name: "New" }));
    ledger.wire.intercept({ method: "GET", times: 1 }, fault.answer(503));
    ledger.wire.intercept(ONE_PATCH, (exchange) => {
      ledger.wire.intercept({ method: "GET", times: 1 }, fault.answer(502));
      return fault.lostAnswer(exchange);
    });
    expect(await ledger.finish(plan)).toMatchObject({ status: "completed" });
    expect(ledger.wire.writes()).toHaveLength(1);
  });
});

describe("non-idempotent", () => {
  test.for([
    ["a reset", fault.lostAnswer],
    ["a 500", fault.writeThenAnswer(500)],
    ["a 303", fault.writeThenAnswer(303)],
    ["a timeout", ({ forward }) => forward().then(() => new Promise(() => {}))],
    [
      "a truncated answer",
      ({ respond }) => respond({ status: 200, headers: { "content-length": 99, connection: "close" }, body: "{" }),
    ],
  ])("after %s it is unknown, and never sent again", async ([, disturb], { tenant }) => {
    const ledger = await openLedger(tenant, {}, { timeout_ms: 2_000 });
    ledger.wire.intercept(ONE_POST, disturb);
    const plan = await ledger.run([write.charge(1), write.charge(2)]);

    expect(plan).toMatchObject({ status: "partial", steps: [{ status: "unknown" }, { status: "skipped" }] });
    expect(ledger.wire.writes()).toHaveLength(1);
  });

  test("a request that never left is tried again, and can be cancelled meanwhile", async ({ tenant, ledger }) => {
    const { app, configuration } = ledger;
    const contract = structuredClone(configuration.apps[0]);
    contract.resources[0].operations.create = { method: "POST", path: "/accounts" };
    await tenant.apply({
      apps: [contract],
      agents: configuration.agents,
      connections: [{ ...configuration.connections[0], base_url: app.url }],
    });
    const [kept, dropped] = [await ledger.propose(write.create("a")), await ledger.propose(write.create("b"))];
    await app.close();
    for (const plan of [kept, dropped]) {
      await tenant.approve(plan);
      await expect.poll(async () => (await ledger.read(plan)).steps[0].error?.detail).toContain("ECONNREFUSED");
    }
    await ledger.agent.call("plan_cancel", { plan_id: dropped.id });
    await app.start(Number(new URL(app.url).port));

    expect(await ledger.agent.ended(kept)).toMatchObject({ status: "completed" });
    expect(await ledger.agent.ended(dropped)).toMatchObject({ status: "failed", steps: [{ status: "skipped" }] });
    expect(app.applied).toMatchObject([{ body: { name: "a" } }]);
  });
});

test("a slow App holds up only its own Connection, which gets four writes at once", async ({ tenant, ledger }) => {
  const other = await startRecorder(ledger.app.url);
  const [connection] = ledger.configuration.connections;
  await tenant.apply({
    connections: [{ ...connection, name: "other", base_url: other.url }],
    policies: [{ name: "ledger-access", statements: [{ effect: "allow", connections: ["*"], operations: ["*"] }] }],
    agents: [
      {
        ...ledger.configuration.agents[0],
        bindings: { ledger: { crn: tenant.crn("ledger") }, other: { crn: tenant.crn("other") } },
      },
    ],
  });
  const holds = [1, 2, 3, 4].map(() => ledger.wire.hold({ method: "POST" }));
  const slow = [];
  for (const name of "abcdef") slow.push(await tenant.approve(await ledger.propose(write.create(name))));
  await Promise.all(holds.map(({ arrived }) => arrived));

  expect(await ledger.run({ ...write.create("g"), resource: "other.account" })).toMatchObject({ status: "completed" });
  expect(ledger.wire.writes()).toHaveLength(4);
  for (const { release } of holds) release();
  for (const plan of slow) expect(await ledger.agent.ended(plan)).toMatchObject({ status: "completed" });
  await other.close();
});
