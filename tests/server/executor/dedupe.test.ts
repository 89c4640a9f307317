import { expect } from "vitest";
import { CLERK, write } from "@/tests/ledger/connect";
import { fault, ONE_POST } from "@/tests/ledger/faults";
import { test } from "@/tests/ledger/fixtures";

const KEY = { dedupe_key: "invoice 7" };

test.for([
  ["with", KEY],
  ["without", {}],
])("identical proposals at once make one Plan, %s a key", async ([, more], { ledger }) => {
  const plans = await Promise.all(Array.from({ length: 8 }, () => ledger.propose(write.charge(1), more)));
  expect(new Set(plans.map(({ id }) => id)).size).toBe(1);
  expect(plans.filter(({ deduplicated }) => deduplicated)).toHaveLength(7);
});

test("of proposals at once with one key and other content, all but one are a conflict", async ({ ledger }) => {
  const tries = await Promise.allSettled([..."abcd"].map((name) => ledger.propose(write.create(name), KEY)));
  expect(tries.flatMap((each) => (each.status === "rejected" ? each.reason.code : []))).toEqual(
    Array(3).fill("dedupe_conflict"),
  );
});

test("a key finds its Plan after the record has gone, and belongs to its caller", async ({ tenant, ledger }) => {
  const { id } = await ledger.run(write.delete(1), KEY);
  expect(await ledger.propose(write.delete(1), KEY)).toMatchObject({ id, status: "completed" });

  const sameCaller = await tenant.agent("bookkeeper", { principal: CLERK });
  await expect(sameCaller.call("data_mutate", { ...write.delete(2), ...KEY })).rejects.toMatchObject({
    code: "dedupe_conflict",
  });
  const otherCaller = await tenant.agent("bookkeeper", { principal: "owner@example.com" });
  expect((await otherCaller.call("data_mutate", { ...write.delete(2), ...KEY })).plan.id).not.toBe(id);
});

test("a proposal whose twin deletes the record under it gets the twin's Plan", async ({ ledger }) => {
  const read = ledger.wire.hold({ method: "GET" });
  const slow = ledger.propose(write.delete(1), KEY);
  await read.arrived;
  const { id } = await ledger.run(write.delete(1), KEY);
  read.release();
  expect(await slow).toMatchObject({ id, status: "completed", deduplicated: true });
});

test("a key is free again after a cancellation with nothing sent, but not after a rejection or a send", async ({
  tenant,
  ledger,
}) => {
  const items = [write.charge(1), write.charge(2)];
  const cancel = ({ id }) => ledger.agent.call("plan_cancel", { plan_id: id });
  const unsent = await ledger.propose(items, KEY);
  await cancel(unsent);
  const sent = await ledger.propose(items, KEY);
  expect(sent.id).not.toBe(unsent.id);

  const first = ledger.wire.hold({ method: "POST" });
  await tenant.approve(sent);
  await first.arrived;
  await cancel(sent);
  first.release();
  expect(await ledger.agent.ended(sent)).toMatchObject({
    status: "partial",
    steps: [{ status: "succeeded" }, { status: "skipped" }],
  });
  expect((await ledger.propose(items, KEY)).id).toBe(sent.id);

  const rejected = await tenant.decide("reject", await ledger.propose(items, { dedupe_key: "other" }));
  expect((await ledger.propose(items, { dedupe_key: "other" })).id).toBe(rejected.id);
});

test("without a key, a completed Plan counts only while it is the latest, and an unknown one until it is settled", async ({
  tenant,
  ledger,
}) => {
  const completed = await ledger.run(write.charge(1));
  expect(await ledger.propose(write.charge(1))).toMatchObject({ id: completed.id, deduplicated: true });

  ledger.wire.intercept(ONE_POST, fault.lostRequest);
  const unknown = await ledger.run(write.charge(2));
  expect((await ledger.propose(write.charge(1))).id).not.toBe(completed.id);
  expect((await ledger.propose(write.charge(2))).id).toBe(unknown.id);

  await tenant.owner.post(`/plans/${unknown.id}/steps/0/settle`, { outcome: "not_applied" });
  expect((await ledger.propose(write.charge(2))).id).not.toBe(unknown.id);
});
