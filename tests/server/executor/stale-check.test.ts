import { describe, expect } from "vitest";
import { statusesOf, write } from "@/tests/ledger/connect";
import { fault, ONE_PATCH, ONE_POST } from "@/tests/ledger/faults";
import { openLedger, test } from "@/tests/ledger/fixtures";

const CREATED = { $step: 0, path: "/id" };

describe("the stale check", () => {
  test.for([
    ["a written field", write.update(1, { name: "New" }), { name: "Theirs" }, "name"],
    ["a field at its read_at", write.update(1, { tag_ids: [3] }), { tag_ids: [7] }, "tag_ids"],
    ["a field that an action sets", write.close(1), { state: "frozen" }, "state"],
    ["any field before a delete", write.delete(1), { owner: "sales" }, "owner"],
    ["any field before an action without sets", write.charge(1), { charges: 5 }, "charges"],
    ["a field that is new to the record", write.delete(1), { legal_hold: true }, "legal_hold"],
  ])("a change of %s sends nothing", async ([, item, edit, field], { ledger }) => {
    const proposed = await ledger.propose(item);
    ledger.app.edit(1, edit);
    const plan = await ledger.finish(proposed);

    expect(plan).toMatchObject({ status: "failed", steps: [{ status: "stale" }] });
    expect(plan.steps[0].drift).toContainEqual(expect.objectContaining({ field, after: edit[field] }));
    expect(ledger.wire.writes()).toEqual([]);
  });

  test("other fields, volatile and hidden ones, and the order of an unordered list do not count", async ({
    ledger,
  }) => {
    ledger.app.edit(3, { tag_ids: [1, 2] });
    const items = [write.update(1, { name: "New" }), write.delete(2), write.update(3, { tag_ids: [9, 8] })];
    const proposed = await ledger.propose(items);
    ledger.app.edit(1, { owner: "sales", legal_hold: true });
    ledger.app.edit(2, { pin: "another" });
    ledger.app.edit(3, { tags: [{ id: 2 }, { id: 1 }] });
    expect(await ledger.finish(proposed)).toMatchObject({
      status: "completed",
      steps: Array(3).fill({ mismatches: [] }),
    });
  });

  test("a record that has been deleted is stale", async ({ ledger }) => {
    const proposed = await ledger.propose(write.update(1, { name: "New" }));
    ledger.app.accounts.delete(1);
    expect(statusesOf(await ledger.finish(proposed))).toEqual(["stale"]);
  });

  test("the Plan's own changes do not count, on a record or on its parent", async ({ ledger }) => {
    const onOld = [
      write.update(1, { name: "A" }),
      write.update(1, { name: "B" }),
      write.charge(1),
      write.entry(1),
      write.delete(1),
    ];
    const onNew = [
      write.create("C"),
      { ...write.entry(0), parent: { account: CREATED } },
      { ...write.delete(0), id: CREATED },
    ];
    for (const items of [onOld, [write.entry(2), write.charge(2)], onNew]) {
      expect(statusesOf(await ledger.run(items))).toEqual(items.map(() => "succeeded"));
    }
  });

  test.for([
    ["an update of the record", write.update(1, { owner: "sales" }), ONE_PATCH],
    ["the creation of a child", write.entry(1), ONE_POST],
  ])("an outside edit during %s is not taken for the Plan's own", async ([, first, match], { ledger }) => {
    ledger.wire.intercept(match, () => ledger.app.edit(1, { name: "Theirs" }));
    expect(statusesOf(await ledger.run([first, write.update(1, { name: "Ours" })]))).toEqual(["succeeded", "stale"]);
  });

  test("an outside edit that undoes an earlier Step counts", async ({ ledger }) => {
    ledger.wire.intercept(ONE_POST, () => ledger.app.edit(1, { name: "Account 1" }));
    const items = [write.update(1, { name: "A" }), write.charge(2), write.update(1, { name: "B" })];
    expect(statusesOf(await ledger.run(items))).toEqual(["succeeded", "succeeded", "stale"]);
  });

  test("If-Match closes the gap between the check and the write", async ({ tenant }) => {
    const ledger = await openLedger(tenant, { ifMatch: true });
    ledger.wire.intercept(ONE_PATCH, () => ledger.app.edit(1, { name: "Theirs" }));
    const plan = await ledger.run([write.update(1, { name: "Ours" }), write.update(2, { name: "Ours" })], {
      on_error: "continue",
    });

    expect(plan.steps).toMatchObject([
      { status: "stale", drift: [{ field: "name", after: "Theirs" }] },
      { status: "succeeded" },
    ]);
    expect(ledger.app.accounts.get(1)?.name).toBe("Theirs");
  });

  test("of rival Plans on one record, one is written and the others are stale", async ({ tenant, ledger }) => {
    const plans = await Promise.all([..."abcd"].map((name) => ledger.propose(write.update(1, { name }))));
    const first = ledger.wire.hold({ method: "PATCH" });
    await Promise.all(plans.map((plan) => tenant.approve(plan)));
    await first.arrived;
    expect(await ledger.run(write.charge(2))).toMatchObject({ status: "completed" });
    first.release();

    const ended = await Promise.all(plans.map((plan) => ledger.agent.ended(plan)));
    expect(ended.flatMap(statusesOf).sort()).toEqual(["stale", "stale", "stale", "succeeded"]);
    expect(ledger.wire.writes().filter(({ method }) => method === "PATCH")).toHaveLength(1);
  });
});

describe("reading back", () => {
  test("a value that the App cut is reported as a mismatch", async ({ ledger }) => {
    ledger.wire.intercept(ONE_PATCH, ({ forward }) => forward().then(() => ledger.app.edit(1, { name: "A lo" })));
    const plan = await ledger.run(write.update(1, { name: "A long name", owner: "sales", remark: "Never read" }));
    expect(plan.steps[0].status).toBe("succeeded");
    expect(plan.steps[0].mismatches).toEqual([{ field: "name", expected: "A long name", actual: "A lo" }]);
  });

  test("a 4xx is failed, unless some of the Step's values have appeared", async ({ ledger }) => {
    ledger.wire.intercept(ONE_PATCH, fault.answer(422));
    ledger.wire.intercept(ONE_PATCH, (exchange) => {
      ledger.app.edit(2, { name: "New" });
      fault.answer(422)(exchange);
    });
    const items = [1, 2].map((id) => write.update(id, { name: "New", owner: "sales" }));
    const plan = await ledger.run(items, { on_error: "continue" });

    expect(plan).toMatchObject({
      status: "partial",
      steps: [{ status: "failed", error: { code: "app_rejected" } }, { status: "unknown" }],
    });
    expect(plan.steps[1].mismatches).toEqual([{ field: "owner", expected: "sales", actual: "finance" }]);
  });

  test("a write that the App accepted has succeeded, even if it cannot be read back", async ({ ledger }) => {
    ledger.wire.intercept(ONE_PATCH, () => ledger.wire.intercept({ method: "GET" }, fault.answer(500)));
    const [step] = (await ledger.run(write.update(1, { name: "New" }))).steps;
    expect(step).toMatchObject({
      status: "succeeded",
      error: { detail: expect.stringContaining("could not be read back") },
    });
  });
});

test("on_error: continue skips only the Steps that depend on one that did not succeed", async ({ ledger }) => {
  ledger.wire.intercept(ONE_PATCH, fault.answer(422));
  const items = [
    write.update(1, { name: "A" }),
    write.close(1),
    write.entry(1),
    { ...write.charge(2), after: [1] },
    write.charge(3),
  ];
  const plan = await ledger.run(items, { on_error: "continue" });
  expect([plan.status, ...statusesOf(plan)]).toEqual([
    "partial",
    "failed",
    "skipped",
    "skipped",
    "skipped",
    "succeeded",
  ]);
});
