import { expect } from "vitest";
import { LEDGER_TOKEN, statusesOf, write } from "@/tests/ledger/connect";
import { fault, ONE_PATCH, ONE_POST, troubledPlan } from "@/tests/ledger/faults";
import { test } from "@/tests/ledger/fixtures";
import { memberWith } from "@/tests/server/review/helpers";
import type { Tenant } from "@/tests/support/tenant";

const stepOf = ({ id }, index: number) => `/plans/${id}/steps/${index}`;

async function concernsOf({ owner }: Pick<Tenant, "owner">, query = "") {
  return (await owner.get(`/attention${query}`)).steps.map(({ concern }) => concern);
}

test("unknown, stale and mismatched Steps are listed until a person has dealt with each", async ({
  tenant,
  ledger,
}) => {
  const { owner } = tenant;
  const plan = await troubledPlan(ledger);
  expect(await concernsOf(tenant)).toEqual(["unknown", "stale", "mismatched"]);
  expect(await concernsOf(tenant, "?concern=mismatched")).toEqual(["mismatched"]);
  const { next_cursor } = await owner.get("/attention?limit=1");
  expect(await concernsOf(tenant, `?cursor=${next_cursor}`)).toEqual(["stale", "mismatched"]);

  await expect(owner.post(`${stepOf(plan, 0)}/dismiss`)).rejects.toMatchObject({ code: "unsupported_operation" });
  await owner.post(`${stepOf(plan, 0)}/settle`, { outcome: "applied" });
  await owner.post(`/plans/${plan.id}/repropose`);
  expect(await concernsOf(tenant)).toEqual(["mismatched"]);
  await owner.post(`${stepOf(plan, 2)}/dismiss`);
  expect(await concernsOf(tenant)).toEqual([]);
  expect(ledger.wire.writes()).toHaveLength(2);
});

test("attempts show the request and the answer, without the secret that the App echoed", async ({
  gateway,
  tenant,
  ledger,
}) => {
  ledger.wire.intercept(ONE_POST, ({ request, respond }) =>
    respond({ status: 500, body: { message: `No ledger for ${request.headers.authorization}` } }),
  );
  ledger.wire.intercept(ONE_POST, async ({ forward, respond }) => {
    await forward();
    respond({ status: 200, body: { id: 1, owner: LEDGER_TOKEN, pin: "pin-of-an-account" } });
  });
  const plan = await ledger.run(write.credit(1, "Refund"));

  const { attempts } = await tenant.owner.get(`${stepOf(plan, 0)}/attempts`);
  const request = { method: "POST", path: "/accounts/1/credit", body: expect.stringContaining("Refund") };
  expect(attempts).toMatchObject([
    { number: 1, outcome: "ambiguous", status: 500, request, error: expect.stringContaining("No ledger for") },
    { number: 2, outcome: "accepted", status: 200, request, result: { id: 1 } },
  ]);
  const stored = await gateway.services.database.unsafe.attempt.findMany({ where: { planId: plan.id } });
  const everything = JSON.stringify([plan, attempts, stored, await tenant.owner.get("/audit")]);
  expect(everything).not.toMatch(new RegExp(`${LEDGER_TOKEN}|pin-of-an-account`));
});

test("the record is shown as it is now, or the reason why it cannot be", async ({ tenant, ledger }) => {
  const plan = await ledger.run(write.update(1, { name: "New" }));
  const recordNow = () => tenant.owner.get(`${stepOf(plan, 0)}/record`);
  ledger.app.edit(1, { name: "Newer", tag_ids: [4] });
  const { record } = await recordNow();
  expect(record).toMatchObject({ name: "Newer", tag_ids: [4] });
  expect(record).not.toHaveProperty("pin");

  ledger.app.accounts.delete(1);
  expect(await recordNow()).toEqual({ record: null, why_not: "The App has no such record now." });
});

test("checking again finds a write that landed late, and sends nothing", async ({ tenant, ledger }) => {
  let land: () => unknown = () => {};
  ledger.wire.intercept(ONE_PATCH, ({ reset, forward }) => {
    land = forward;
    reset();
  });
  const plan = await ledger.run(write.update(1, { name: "New" }));
  const check = () => tenant.owner.post(`${stepOf(plan, 0)}/check`);
  expect(await check()).toMatchObject({ resolved: false });

  await land();
  expect(await check()).toMatchObject({ resolved: true });
  expect(await ledger.read(plan)).toMatchObject({ status: "completed", steps: [{ result: { name: "New" } }] });
  await expect(check()).rejects.toMatchObject({ code: "already_decided" });
  expect(ledger.wire.writes()).toHaveLength(1);
});

test("checking again clears a mismatch once the record is as approved, and never guesses at a charge", async ({
  tenant,
  ledger,
}) => {
  const plan = await troubledPlan(ledger);
  const isResolved = async (index) => (await tenant.owner.post(`${stepOf(plan, index)}/check`)).resolved;
  expect([await isResolved(0), await isResolved(2)]).toEqual([false, false]);
  ledger.app.edit(3, { name: "Office supplies" });
  expect(await isResolved(2)).toBe(true);
  expect(await concernsOf(tenant)).toEqual(["unknown", "stale"]);
});

test.for([
  ["applied", "partial", "succeeded"],
  ["not_applied", "failed", "failed"],
])("a Step is settled as %s once, and nothing resumes", async ([outcome, status, step], { tenant, ledger }) => {
  ledger.wire.intercept(ONE_POST, fault.lostAnswer);
  const plan = await ledger.run([write.charge(1), write.charge(2)]);
  const settle = () => tenant.owner.send("POST", `${stepOf(plan, 0)}/settle`, { outcome });
  expect((await Promise.all([settle(), settle()])).map((reply) => reply.status).sort()).toEqual([200, 409]);

  const settled = await ledger.read(plan);
  expect([settled.status, ...statusesOf(settled)]).toEqual([status, step, "skipped"]);
  expect((await tenant.owner.get("/audit?type=step.settled")).events).toMatchObject([{ outcome }]);
  expect(ledger.wire.writes()).toHaveLength(1);
});

test("without the read permission a member sees that a Step needs attention, and no value", async ({
  tenant,
  ledger,
}) => {
  const plan = await troubledPlan(ledger);
  const watcher = await memberWith(tenant, "watcher", ["plans.read", "approvals.decide"]);
  const { steps } = await watcher.get("/attention");
  expect(steps).toMatchObject(Array(3).fill({ values_hidden: true, may_act: false }));
  expect(JSON.stringify(steps)).not.toMatch(/Travel|Office|Account \d|March/);

  const replies = await Promise.all([
    ...["attempts", "record"].map((name) => watcher.send("GET", `${stepOf(plan, 2)}/${name}`)),
    ...["check", "dismiss"].map((name) => watcher.send("POST", `${stepOf(plan, 2)}/${name}`, {})),
    watcher.send("POST", `${stepOf(plan, 0)}/settle`, { outcome: "applied" }),
  ]);
  expect(replies.map(({ status }) => status)).toEqual(Array(5).fill(403));
  expect(await concernsOf({ owner: await memberWith(tenant, "stranger", ["catalog.read"]) })).toEqual([]);
});
