import { expect } from "vitest";
import { carryOut, comment, create, proposeBatch, reviewOf, update } from "@/tests/server/review/helpers";
import { EDITOR } from "@/tests/support/notes";
import { resource, test } from "./small-app";

const RESOURCE = "notes.note";
const retag = (more) => ({ resource: RESOURCE, operation: "update", input: { tags: ["old"] }, ...more });
const DRAFTS = { where: { filter: { status: "draft" } } };
const refusalOf = async ({ agent }, items) => (await agent.send("POST", "/tools/data_mutate_batch", { items })).body;

test("where becomes a Step for each match, and a record that matches later is not touched", async ({
  tenant,
  notes,
}) => {
  const { records } = await notes.agent.call("data_query", { resource: RESOURCE, ...DRAFTS.where, limit: 500 });
  const ids = records.map(({ id }) => String(id));
  // Some are other people's drafts, which the App refuses to change.
  const retagAll = () => proposeBatch(notes, [retag(DRAFTS)], { on_error: "continue" });
  const plan = await retagAll();
  expect((await reviewOf(tenant.owner, plan)).steps).toMatchObject(
    ids.map((id) => ({ id, changes: [{ field: "tags", after: ["old"] }] })),
  );

  const later = await carryOut(tenant, notes, await proposeBatch(notes, [create({ title: "A later draft" })]));
  expect(await retagAll()).toMatchObject({ id: plan.id, deduplicated: true });
  expect((await carryOut(tenant, notes, plan)).counts.succeeded).toBeGreaterThan(1);
  expect(notes.app.writes().slice(1)).toHaveLength(ids.length);
  expect((await notes.direct.get(`/notes/${later.steps[0].result.id}`)).data.tags).toEqual([]);
});

test("$step and after count items, however many Steps each becomes", async ({ tenant, notes }) => {
  const made = { $step: 1, path: "/id" };
  const items = [retag({ ids: [1, "2", 1] }), create({ title: "Index" }), { ...comment(made, "Done"), after: [0] }];
  const plan = await proposeBatch(notes, items);
  const { steps } = await reviewOf(tenant.owner, plan);
  expect(steps).toMatchObject([
    { id: "1" },
    { id: "2" },
    {},
    { parent: { note: { $step: 2 } }, depends_on: [0, 1, 2] },
  ]);
  expect((await carryOut(tenant, notes, plan)).status).toBe("completed");
});

test("an item that picks nothing, everything or the wrong thing is refused where it is wrong", async ({
  tenant,
  notes,
}) => {
  const cases = [
    [{ where: {} }, "/items/0/where", "every record"],
    [{ where: { filter: { status: null }, search: " " } }, "/items/0/where", "every record"],
    [{ where: { search: "no such words" } }, "/items/0/where", "No note matches"],
    [{ where: { filter: { colour: "red" } } }, "/items/0/where/filter/colour", "Unknown filter"],
    [{ ids: [] }, "/items/0/ids", "at least one"],
    [{ ids: ["1"], id: "2" }, "/items/0/ids", "only one"],
    [{ ids: ["1", "999"] }, "/items/0/ids/1", "no such note"],
    [{ ids: ["1"], operation: "create" }, "/items/0/ids", "takes no id"],
  ];
  for (const [more, path, words] of cases)
    expect((await refusalOf(notes, [retag(more)])).issues).toEqual([{ path, message: expect.stringContaining(words) }]);
  const usesResult = [retag(DRAFTS), update(1, { title: { $step: 0, path: "/title" } })];
  expect((await refusalOf(notes, usesResult)).detail).toContain("stands for many records");

  const statements = [{ effect: "allow", connections: ["*"], operations: ["note.update", "note.detail"] }];
  await tenant.apply({ policies: [{ name: "notes-access", statements }] });
  expect(await refusalOf(notes, [retag(DRAFTS)])).toMatchObject({ code: "forbidden" });
  expect((await notes.agent.call("plan_list")).plans).toEqual([]);
});

test("more matches than a Plan holds are refused before any record is read", async ({ shop }) => {
  const orders = Array.from({ length: 1_001 }, (_, at) => ({ id: at + 1 }));
  const contract = { resources: [resource("order", { list: { search: { param: "q" } } })] };
  const app = await shop(contract, () => ({ body: orders }));
  expect(await refusalOf(app, [{ resource: "shop.order", operation: "delete", where: { search: "a" } }])).toMatchObject(
    {
      code: "too_large",
      detail: expect.stringContaining("at most 1000 Steps"),
    },
  );
  expect(app.requests).toHaveLength(1);
});

test("data_verify answers for each item as it was given, and for each of its records", async ({ notes }) => {
  const given = [
    retag({ ids: ["1", "999"] }),
    retag({ where: { search: "no such words" } }),
    update(2, { title: "B" }),
  ];
  expect((await notes.agent.call("data_verify", { items: given })).items).toMatchObject([
    {
      ok: false,
      matched: 2,
      records: [
        { id: "999", code: "not_found" },
        { id: "1", ok: true, changes: [{ field: "tags" }] },
      ],
    },
    { ok: false, issues: [{ path: "/where" }] },
    { ok: true, changes: [{ field: "title" }] },
  ]);
});

test("a read keeps the App's values, and adds the caller's own waiting writes", async ({ tenant, notes }) => {
  const detail = (id, agent = notes.agent) => agent.call("data_detail", { resource: RESOURCE, id });
  const comments = (note) => notes.agent.call("data_query", { resource: "notes.comment", parent: { note } });
  const before = await detail("1");
  const plan = await proposeBatch(notes, [update(1, { title: "A" }), comment("2", "Hello")]);
  const retitle = { plan_id: plan.id, step: 0, operation: "note.update", id: "1", fields: ["title"] };

  expect(await detail("1")).toEqual({ ...before, pending: [retitle] });
  expect((await notes.agent.call("data_query", { resource: RESOURCE, fields: ["title"] })).pending).toEqual([retitle]);
  expect((await comments("2")).pending).toEqual([
    { plan_id: plan.id, step: 1, operation: "comment.create", fields: ["body"] },
  ]);
  const other = await tenant.agent("assistant", { principal: EDITOR });
  await other.call("data_mutate_batch", { items: [comment("5", "Hello")] });
  for (const result of [await detail("2"), await comments("1"), await other.call("data_query", { resource: RESOURCE })])
    expect(result).not.toHaveProperty("pending");

  await carryOut(tenant, notes, plan);
  expect(await detail("1")).not.toHaveProperty("pending");
});
