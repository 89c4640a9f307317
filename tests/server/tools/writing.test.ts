import { describe, expect } from "vitest";
import { resource as declared, test } from "./small-app";

const resource = "notes.note";
const create = (input) => ({ resource, operation: "create", input });
const rename = (id, title, more = {}) => ({ resource, operation: "update", id, input: { title }, ...more });
const first = { $step: 0, path: "/id" };

describe("data_action", () => {
  test("needs the action's own permission, and shows what it sets", async ({ notes, tenant }) => {
    const reject = { resource, action: "reject", id: "5", input: { reason: "No owner." } };
    const grant = (...more) =>
      tenant.apply({ roles: [{ name: "note-taker", permissions: ["agent.data.*", "notes.note.read", ...more] }] });
    await grant("notes.note.reject", "notes.note.update");
    await expect(notes.agent.call("data_action", reject)).rejects.toMatchObject({
      code: "forbidden",
      detail: expect.stringContaining("notes.note.approve"),
    });
    await grant("notes.note.approve");
    expect((await notes.agent.call("data_action", reject)).plan.steps[0].changes).toEqual([
      { field: "status", before: "submitted", after: "rejected" },
      { field: "rejection_reason", before: null, after: "No owner." },
    ]);
    expect(notes.app.writes()).toEqual([]);
  });

  test("always sends the action's body, and proposes an App's tool that writes", async ({ shop }) => {
    const open = { method: "POST", input_schema: { type: "object" } };
    const close = {
      ...open,
      key: "close",
      permission: "shop.item.close",
      method: "PATCH",
      path: "/items/{item:id}",
      body: { state: "closed" },
    };
    const tools = [{ ...open, key: "restock", permission: "shop.restock", path: "/restock" }];
    const app = await shop(
      { resources: [declared("item", { descriptor: { actions: [close] } })], tools },
      ({ path }) => ({
        body: path === "/restock" ? { queued: 3 } : { id: 1 },
      }),
    );
    const closing = { resource: "shop.item", action: "close", id: "1" };
    await expect(app.agent.call("data_action", { ...closing, input: { state: "open" } })).rejects.toMatchObject({
      issues: [{ path: "/input/state" }],
    });
    await app.carryOut("data_action", { ...closing, input: { remark: "Done" } });
    const plan = await app.carryOut("data_action", { resource: "shop.tool", action: "restock", input: { count: 3 } });
    expect(plan.steps).toMatchObject([{ operation: "tool.restock", status: "succeeded", result: { queued: 3 } }]);
    expect(app.writes().map(({ text }) => text)).toEqual(['{"remark":"Done","state":"closed"}', '{"count":3}']);
  });
});

describe("data_mutate_batch", () => {
  test("uses an earlier Step's result as an id, a parent and a value", async ({ notes, tenant }) => {
    const items = [
      {
        ...create({ title: "Kick-off", body: "We start.", attendees: [{ name: "Web team" }] }),
        reason: "It is missing.",
      },
      {
        resource: "notes.comment",
        operation: "create",
        parent: { note: first },
        input: { body: { $step: 0, path: "/web_url" } },
      },
      { resource, action: "submit", id: first },
    ];
    const { plan } = await notes.agent.call("data.mutate_batch", { items });
    expect((await tenant.owner.get(`/plans/${plan.id}`)).plan.steps[0].reason).toBe("It is missing.");
    await tenant.approve(plan);
    const { status, steps } = await notes.agent.ended(plan);
    expect(status).toBe("completed");
    expect(notes.app.writes().slice(1)).toMatchObject([
      { path: `/api/le_main/notes/${steps[0].result.id}/comments`, body: { body: steps[0].result.web_url } },
      { path: `/api/le_main/notes/${steps[0].result.id}/submit` },
    ]);
  });

  test("lets $step aim only at a record that an earlier item creates, and lists every fault", async ({ notes }) => {
    const items = [
      rename("1", "a"),
      rename(first, "b"),
      create({ title: "c" }),
      rename({ $step: 2, path: "/title" }, "d"),
      rename({ $step: 9, path: "/id" }, "e"),
      rename("2", "f", { after: [5] }),
    ];
    await expect(notes.agent.call("data_mutate_batch", { items })).rejects.toMatchObject({
      issues: [{ path: "/items/1/id" }, { path: "/items/3/id" }, { path: "/items/4/id" }, { path: "/items/5/after/0" }],
    });
    expect((await notes.agent.call("plan_list")).plans).toEqual([]);
  });

  test.for([
    [undefined, ["failed", "skipped", "skipped"]],
    ["continue", ["failed", "skipped", "succeeded"]],
  ])("with on_error %s, the Steps end %j", async ([on_error, statuses], { notes, tenant }) => {
    // The App lets no writer edit note 7, which is approved.
    const items = [rename("7", "a"), rename("1", "b", { after: [0] }), rename("2", "c")];
    const { plan } = await notes.agent.call("data_mutate_batch", { items, on_error });
    await tenant.approve(plan);
    expect((await notes.agent.ended(plan)).steps.map(({ status }) => status)).toEqual(statuses);
  });
});

test("data_verify gives each item's faults or diff, and proposes nothing", async ({ notes }) => {
  const items = [
    rename("1", "New"),
    create({ attendees: [{}] }),
    rename("9999", "a"),
    { ...create({}), resource: "notes.nothing" },
  ];
  expect((await notes.agent.call("data_verify", { items })).items).toMatchObject([
    { ok: true, issues: [], changes: [{ field: "title", before: "Checkout outage review", after: "New" }] },
    { ok: false, code: "invalid_input", issues: [{ path: "/input/title" }, { path: "/input/attendees/0/name" }] },
    { ok: false, code: "not_found" },
    { ok: false, code: "not_found" },
  ]);
  expect([(await notes.agent.call("plan_list")).plans, notes.app.writes()]).toEqual([[], []]);
});

test("plan_list, plan_status and plan_cancel follow the caller's own Plans", async ({ notes, tenant }) => {
  const [kept, withdrawn] = [
    await notes.proposeUpdate(1, { title: "a" }),
    await notes.proposeUpdate(2, { title: "b" }),
  ];
  const other = await tenant.agent("assistant", { principal: "editor@example.com" });
  for (const tool of ["plan_status", "plan_cancel"])
    await expect(other.call(tool, { plan_id: kept.id })).rejects.toMatchObject({ code: "not_found" });
  expect((await notes.agent.call("plan_cancel", { plan_id: withdrawn.id })).plan).toMatchObject({
    approval: "cancelled",
    status: "failed",
  });
  expect((await notes.agent.call("plan_status", { plan_id: kept.id })).plan).toMatchObject({
    approval: "awaiting",
    hash: kept.hash,
  });
  const listed = async (args) => (await notes.agent.call("plan_list", args)).plans.map(({ id }) => id);
  expect([await listed({}), await listed({ approval: "awaiting" })]).toEqual([[withdrawn.id, kept.id], [kept.id]]);
});
