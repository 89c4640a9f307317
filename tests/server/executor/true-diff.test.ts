import { describe, expect } from "vitest";
import { resource, test } from "@/tests/server/tools/small-app";
import { Tracker, trackerContract } from "@/tests/support/tracker";

const update = (input, key = "issue") => ({ resource: `shop.${key}`, operation: "update", id: "1", input });
const custom = (id, value) => update({ custom_fields: [{ id, value }] });

function driving(app, tenant) {
  const propose = async (...items) => (await app.agent.call("data_mutate_batch", { items })).plan;
  const finish = async (plan) => app.agent.ended(await tenant.approve(plan));
  return {
    propose,
    finish,
    run: async (...items) => finish(await propose(...items)),
    post: (plan, command) => tenant.owner.post(`/plans/${plan.id}/${command}`),
    bodies: () => app.writes().map(({ text }) => JSON.parse(text)),
    attention: async () => (await tenant.owner.get("/plans/counts")).attention,
  };
}

async function open(shop, tenant, fields = {}) {
  const tracker = new Tracker();
  return { tracker, ...driving(await shop(trackerContract(fields), tracker.handle), tenant) };
}

const CLEAN = { status: "succeeded", mismatches: [] };

test("a write that the App respells, merges and follows up raises no alarm, and Undo puts back all that can be", async ({
  shop,
  tenant,
}) => {
  const { tracker, run, finish, post, bodies, attention } = await open(shop, tenant);
  const custom_fields = [{ id: 1, value: " High" }];
  const plan = await run(
    update({ budget: "150", status_id: 5, owner_id: 7, custom_fields, notes: "Seen", password: "p" }),
  );
  expect(plan.steps).toMatchObject([CLEAN]);
  expect(plan.steps[0].changes).toEqual([
    { field: "budget", before: "100.00", after: "150" },
    { field: "status_id", before: 1, after: 5 },
    { field: "owner_id", before: null, after: 7 },
    {
      field: "custom_fields",
      before: [{ id: 1, value: "Low" }],
      after: custom_fields,
      merge_by: "id",
      item_names: { 1: "Severity" },
    },
    { field: "notes", after: "Seen", appended: true },
    { field: "password", after: "p" },
  ]);

  const undo = await post(plan, "undo");
  expect(undo.not_undone).toEqual([]);
  expect(undo.not_restored).toEqual([
    { index: 0, field: "notes", reason: "What was added to Note cannot be taken back." },
    { index: 0, field: "password", reason: "The old value of password could not be read." },
  ]);
  expect((await post(plan, "undo")).not_restored).toEqual(undo.not_restored);
  expect(undo.plan.steps[0].changes).toContainEqual({ field: "owner_id", before: 7, after: null });
  expect((await finish(undo.plan)).steps).toMatchObject([CLEAN]);
  expect(bodies()[1]).toEqual({
    budget: "100.00",
    status_id: 1,
    owner_id: "",
    custom_fields: [{ id: 1, value: "Low" }],
  });
  expect(tracker.issue).not.toHaveProperty("owner");
  expect([tracker.notes, await attention()]).toEqual([["Seen"], 0]);
});

test("a real difference is reported whatever the field's way of comparing", async ({ shop, tenant }) => {
  const { tracker, run } = await open(shop, tenant);
  tracker.onWrite = () => {
    tracker.custom[0].value = "Hi";
    delete tracker.issue.owner;
  };
  const custom_fields = [
    { id: 1, value: "High" },
    { id: 2, value: "Zeta" },
  ];
  expect((await run(update({ budget: "1.005", owner_id: 7, custom_fields }))).steps[0].mismatches).toMatchObject([
    { field: "budget", expected: "1.005", actual: "1.00" },
    { field: "owner_id", expected: 7, actual: null },
    { field: "custom_fields", expected: [{ id: 1, value: "High" }], actual: [{ id: 1, value: "Hi" }] },
  ]);
});

test("a note alone cannot be undone, and two notes do not replace one another", async ({ shop, tenant }) => {
  const { run, post } = await open(shop, tenant);
  const plan = await run(update({ notes: "One" }), update({ notes: "Two" }));
  expect(plan.steps[1].changes).toEqual([{ field: "notes", after: "Two", appended: true }]);
  await expect(post(plan, "undo")).rejects.toMatchObject({ detail: expect.stringContaining("cannot be taken back") });
});

describe("a merged list", () => {
  test("is stale only for the items that are written, in the warning as at the write", async ({ shop, tenant }) => {
    const { tracker, propose, finish } = await open(shop, tenant);
    const [kept, overtaken] = [await propose(custom(1, "High")), await propose(custom(2, "Zeta"))];
    tracker.custom[1].value = "Theirs";
    const drift = [{ before: [{ id: 2, value: "Acme" }], after: [{ id: 2, value: "Theirs" }] }];
    const warned = async ({ id }) => (await tenant.owner.get(`/plans/${id}/warnings`)).warnings[0].drift;
    expect([await warned(kept), await warned(overtaken)]).toMatchObject([[], drift]);
    expect((await finish(kept)).steps).toMatchObject([CLEAN]);
    expect((await finish(overtaken)).steps).toMatchObject([{ status: "stale", drift }]);
  });

  test("shows each of several Steps the item that it really replaces", async ({ shop, tenant }) => {
    const { tracker, run, finish, post } = await open(shop, tenant);
    const plan = await run(custom(1, "High"), custom(2, "Zeta"), custom(1, "Urgent"), custom(3, "New"));
    expect(plan.steps).toMatchObject(Array(4).fill(CLEAN));
    const before = plan.steps.map(({ changes }) => changes[0].before.map(({ value }) => value));
    expect(before).toEqual([["Low"], ["Acme"], ["High"], []]);
    expect((await finish((await post(plan, "undo")).plan)).steps).toMatchObject(Array(4).fill(CLEAN));
    expect(tracker.custom.map(({ value }) => value)).toEqual(["Low", "Acme", ""]);
  });

  test("does not take someone's edit of another item for an earlier Step's", async ({ shop, tenant }) => {
    const { tracker, propose, finish } = await open(shop, tenant);
    const plan = await propose(custom(1, "High"), custom(2, "Zeta"));
    tracker.custom[1].value = "Theirs";
    expect((await finish(plan)).steps).toMatchObject([CLEAN, { status: "stale" }]);
  });

  test("shows a write whose answer was lost, and says of an added item that it stays", async ({ shop, tenant }) => {
    const tracker = new Tracker();
    const losing = (request) => ({ ...tracker.handle(request), status: request.method === "GET" ? 200 : 502 });
    const { run, post } = driving(await shop(trackerContract({ custom_fields: { merge_by: "id" } }), losing), tenant);
    const plan = await run(
      update({
        custom_fields: [
          { id: 1, value: "High" },
          { id: 3, value: "New" },
        ],
      }),
    );
    expect(plan.steps).toMatchObject([CLEAN]);
    expect(await post(plan, "undo")).toMatchObject({
      plan: { steps: [{ input: { custom_fields: [{ id: 1, value: "Low" }] } }] },
      not_restored: [{ field: "custom_fields", reason: expect.stringContaining("cannot be removed") }],
    });
  });

  test("takes each key once, and null only where the field says how it is cleared", async ({ shop, tenant }) => {
    const { propose } = await open(shop, tenant);
    for (const input of [{ custom_fields: [{ id: 1 }, { id: 1 }] }, { custom_fields: null }, { subject: null }]) {
      await expect(propose(update(input))).rejects.toMatchObject({ code: "invalid_input" });
    }
  });
});

describe("a change outside the diff", () => {
  test("is reported, and Check again clears it once it is put back", async ({ shop, tenant }) => {
    const { tracker, run, post, attention } = await open(shop, tenant);
    tracker.onWrite = () => {
      Object.assign(tracker.issue, { priority: null, closed_on: "2030-01-01" });
      tracker.custom.pop();
    };
    const plan = await run(custom(1, "High"));
    expect(plan.steps[0]).toMatchObject({
      status: "succeeded",
      mismatches: [
        { field: "priority", expected: "Normal", actual: null, outside_diff: true },
        { field: "closed_on", expected: null, actual: "2030-01-01", outside_diff: true },
        { field: "custom_fields", expected: [{ id: 2, value: "Acme" }], actual: [], outside_diff: true },
      ],
    });
    expect(plan.next).toContain("outside_diff");
    const { not_restored } = await post(plan, "undo");
    expect(not_restored.map(({ field }) => field)).toEqual(["priority", "closed_on", "custom_fields"]);
    expect(await attention()).toBe(1);
    Object.assign(tracker.issue, { priority: "Normal", closed_on: null, subject: "Edited later" });
    expect(await post(plan, "steps/0/check")).toMatchObject({
      resolved: false,
      detail: expect.stringContaining("custom_fields"),
    });
    tracker.custom.push({ id: 2, name: "Customer", value: "Acme" });
    expect(await post(plan, "steps/0/check")).toMatchObject({ resolved: true });
    expect(await attention()).toBe(0);
  });

  test("is not an edit before the write, the inside of another record, or what an action without sets does", async ({
    shop,
    tenant,
  }) => {
    const { tracker, propose, finish, run } = await open(shop, tenant);
    const plan = await propose(update({ subject: "Lamp" }));
    Object.assign(tracker.issue, { priority: "High", owner: { id: 7, name: "Ada" } });
    tracker.onWrite = () => Object.assign(tracker.issue, { owner: { id: 7, name: "Ada L." } });
    expect((await finish(plan)).steps).toMatchObject([CLEAN]);
    tracker.onWrite = () => Object.assign(tracker.issue, { priority: "Low" });
    expect((await run({ resource: "shop.issue", action: "reset", id: "1" })).steps).toMatchObject([CLEAN]);
    tracker.onWrite = () => Object.assign(tracker.issue, { owner: { id: 8, name: "Bo" } });
    expect((await run(update({ subject: "Light" }))).steps[0].mismatches).toEqual([
      { field: "owner_id", expected: 7, actual: 8, outside_diff: true },
    ]);
  });

  test("may follow only a field that the Resource has", async ({ shop, tenant }) => {
    await expect(open(shop, tenant, { closed_on: { follows: ["status"] } })).rejects.toMatchObject({
      issues: [{ path: expect.stringContaining("/closed_on/follows/0") }],
    });
  });
});

test("a rule does not approve by a field that an earlier Step changes by the way", async ({ shop, tenant }) => {
  const { propose } = await open(shop, tenant);
  const when = "record.closed_on == null && record.owner_id == null";
  await tenant.apply({ rules: [{ name: "open", connections: [tenant.crn("shop")], when, outcome: "approve" }] });
  expect((await propose(update({ status_id: 5 }), update({ subject: "A" }))).approval).toBe("awaiting");
  expect((await propose(update({ budget: "5" }), update({ subject: "A" }))).approval).toBe("approved");
});

describe("a PUT that replaces the record", () => {
  async function openPut(shop, tenant, required = []) {
    const properties = { name: {}, size: {}, colour: {}, notify: {}, note: {} };
    const fields = { id: {}, name: {}, size: {}, colour: {}, note: { appends: true } };
    const item = resource("item", {
      descriptor: { fields, mutation: { update_input_schema: { type: "object", properties, required } } },
      operations: { create: undefined, update: { method: "PUT", path: "/items/{item:id}", replaces: true } },
    });
    const held = { record: { id: 1, name: "Chair", size: 2 }, forced: {} };
    const app = await shop({ resources: [item] }, ({ method, text }) => {
      const { notify: _notify, note: _note, ...kept } = JSON.parse(text || "{}");
      if (method === "PUT") held.record = { id: 1, ...kept, ...held.forced };
      return { body: held.record };
    });
    return { held, ...driving(app, tenant) };
  }
  const rename = update({ name: "Lamp" }, "item");

  test("leaves out an optional property that the record does not hold, and says so", async ({ shop, tenant }) => {
    const { run, bodies } = await openPut(shop, tenant);
    expect((await run(rename)).steps).toMatchObject([{ ...CLEAN, omitted: ["colour", "notify"] }]);
    expect(bodies()).toEqual([{ size: 2, name: "Lamp" }]);
  });

  test("keeps an earlier Step's field, and does not repeat its option or its note", async ({ shop, tenant }) => {
    const { run, bodies } = await openPut(shop, tenant);
    const plan = await run(update({ colour: "red", notify: true, note: "Once" }, "item"), rename);
    expect(plan.steps).toMatchObject([CLEAN, CLEAN]);
    expect(bodies()[1]).toEqual({ size: 2, colour: "red", name: "Lamp" });
  });

  test("needs a value for a required one", async ({ shop, tenant }) => {
    const { run } = await openPut(shop, tenant, ["notify"]);
    await expect(run(rename)).rejects.toMatchObject({ detail: expect.stringContaining("notify cannot be read") });
    expect((await run(update({ name: "Lamp", notify: false }, "item"))).steps).toMatchObject([CLEAN]);
  });

  test("is stale once the record has gained what it leaves out", async ({ shop, tenant }) => {
    const { held, propose, finish, bodies } = await openPut(shop, tenant);
    const plan = await propose(rename);
    Object.assign(held.record, { colour: "red" });
    expect((await finish(plan)).steps).toMatchObject([{ status: "stale", drift: [{ field: "colour", after: "red" }] }]);
    expect(bodies()).toEqual([]);
  });

  test("reports a carried value that the App did not keep as outside the diff", async ({ shop, tenant }) => {
    const { held, run } = await openPut(shop, tenant);
    held.forced = { size: 0 };
    expect((await run(rename)).steps[0].mismatches).toEqual([
      { field: "size", expected: 2, actual: 0, outside_diff: true },
    ]);
  });
});
