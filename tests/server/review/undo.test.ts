import { expect } from "vitest";
import { resource, test } from "@/tests/server/tools/small-app";
import {
  carryOut,
  create,
  follow,
  proposeBatch,
  reviewOf,
  revise,
  statusesOf,
  undoOf,
  update,
  warningsOf,
} from "./helpers";

const titleOf = async (notes, id: number) => (await notes.direct.get(`/notes/${id}`)).data.title;
const edit = (notes, id: number, values) => notes.direct.send("PATCH", `/notes/${id}`, values);
const run = async (tenant, app, items) => carryOut(tenant, app, await proposeBatch(app, items));

test("an Undo leaves out what someone has changed since, unless the reviewer takes it in", async ({
  tenant,
  notes,
}) => {
  const titles = [1, 2, 3].map((id) => update(id, { title: "Bad" }));
  const plan = await run(tenant, notes, [...titles, create({ title: "New" })]);
  const [first, , third] = plan.steps.map(({ changes }) => changes[0].before);
  await edit(notes, 1, { title: "A person's" });
  await edit(notes, 2, { title: "A person's" });
  await edit(notes, 3, { body: "Not what the Undo writes." });
  await edit(notes, plan.steps[3].result.id, { body: "Worth keeping." });

  const undo = await undoOf(tenant, plan);
  expect(statusesOf(undo)).toEqual(["excluded", "pending", "excluded", "excluded"]);
  const changed_since = [{ field: "title", before: "Bad", after: "A person's" }];
  const marks = [
    { index: 0, changed_since: [{ field: "body" }] },
    { index: 2, changed_since },
    { index: 3, changed_since },
  ];
  expect(await warningsOf(tenant, undo)).toMatchObject(marks);

  const taken = await revise(tenant.owner, undo, [{ index: 3, excluded: false, input: { title: first, tags: ["x"] } }]);
  expect(await warningsOf(tenant, taken)).toMatchObject(marks);
  await carryOut(tenant, notes, taken);
  expect(await Promise.all([1, 2, 3].map((id) => titleOf(notes, id)))).toEqual([first, "A person's", third]);
  expect(await titleOf(notes, plan.steps[3].result.id)).toBe("New");
});

test("an Undo of which every Step is left out waits, and cannot be approved like that", async ({ tenant, notes }) => {
  const plan = await run(tenant, notes, [update(1, { title: "Bad" })]);
  await edit(notes, 1, { title: "A person's" });
  const undo = await undoOf(tenant, plan);
  expect(undo).toMatchObject({ approval: "awaiting", steps: [{ status: "excluded" }] });
  expect((await undoOf(tenant, plan)).id).toBe(undo.id);
  await expect(tenant.approve(undo)).rejects.toMatchObject({ detail: expect.stringContaining("Take one in") });
  const taken = await revise(tenant.owner, undo, [{ index: 0, excluded: false }]);
  expect((await carryOut(tenant, notes, taken)).status).toBe("completed");
});

test("presses of Undo at once make one Plan", async ({ tenant, notes }) => {
  const plan = await run(tenant, notes, [update(1, { title: "A" })]);
  // Each press reads the record after it has looked for an earlier Undo. No read returns until all have got that far.
  const held = [];
  notes.app.intercept({ method: "GET", times: 3 }, async ({ forward, respond }) => {
    await new Promise((release) => held.push(release) === 3 && held.map((each) => each()));
    respond(await forward());
  });
  const undos = await Promise.all([1, 2, 3].map(() => undoOf(tenant, plan)));
  const { follow_ups } = await reviewOf(tenant.owner, plan);
  expect(follow_ups).toHaveLength(1);
  expect(undos.map(({ id }) => id)).toEqual(undos.map(() => follow_ups[0].id));
});

/** Three Plans write note 1 in turn, and then their Undos are made, newest first. */
async function undoThree(tenant, notes, between = async () => {}) {
  const plans = [await run(tenant, notes, [update(1, { title: "B" })])];
  await between();
  for (const title of ["C", "D"]) plans.unshift(await run(tenant, notes, [update(1, { title })]));
  const undos = [];
  for (const plan of plans) undos.push(await undoOf(tenant, plan));
  return undos;
}

test("Undos of Plans on one record run newest first, in whatever order they are approved", async ({
  tenant,
  notes,
}) => {
  const title = await titleOf(notes, 1);
  const undos = await undoThree(tenant, notes);
  expect(undos.map(({ steps }) => steps[0].changes)).toMatchObject([
    [{ before: "D", after: "C" }],
    [{ before: "C", after: "B" }],
    [{ before: "B", after: title }],
  ]);
  expect(undos[2].after_plan_ids).toEqual([undos[0].id, undos[1].id]);
  for (const undo of undos) expect(await warningsOf(tenant, undo)).toEqual([]);
  for (const undo of undos.toReversed()) await tenant.approve(undo);
  expect((await notes.agent.ended(undos[2])).status).toBe("completed");
  expect(notes.app.writes().map(({ body }) => body.title)).toEqual(["B", "C", "D", "C", "B", title]);
});

test("an Undo is stale if the one that it builds on is rejected", async ({ tenant, notes }) => {
  const [newest, next] = await undoThree(tenant, notes);
  await tenant.decide("reject", newest);
  expect(await warningsOf(tenant, next)).toMatchObject([{ drift: [{ before: "C", after: "D" }] }]);
  expect(statusesOf(await carryOut(tenant, notes, next))).toEqual(["stale"]);
});

test("Undos go back no further than a person's edit between two Plans", async ({ tenant, notes }) => {
  const undos = await undoThree(tenant, notes, () => edit(notes, 1, { title: "A person's" }));
  expect(undos.flatMap(statusesOf)).toEqual(["pending", "pending", "excluded"]);
  for (const undo of undos.slice(0, 2)) await carryOut(tenant, notes, undo);
  expect(await titleOf(notes, 1)).toBe("A person's");
});

const inputOf = (properties) => ({
  create_input_schema: { type: "object", properties },
  update_input_schema: { type: "object", properties },
});

test("an Undo restores the rest of an update with a write_only field, and says what not", async ({ tenant, shop }) => {
  const fields = { id: {}, name: {}, pin: { write_only: true, label: "PIN" } };
  const user = resource("user", { descriptor: { fields, mutation: inputOf({ name: {}, pin: {} }) } });
  const record = { id: 1, name: "Ann" };
  const app = await shop({ resources: [user] }, ({ text }) => ({
    body: Object.assign(record, { name: JSON.parse(text || "{}").name ?? record.name }),
  }));
  const plan = await run(tenant, app, [
    { resource: "shop.user", operation: "update", id: "1", input: { name: "Bob", pin: "1" } },
  ]);

  const { plan: undo, not_restored } = await follow(tenant, plan, "undo");
  const unrestored = [{ index: 0, field: "pin", reason: "The old value of PIN could not be read." }];
  expect(not_restored).toEqual(unrestored);
  await carryOut(tenant, app, undo);
  expect(app.writes().at(-1).text).toBe('{"name":"Ann"}');
  expect((await reviewOf(tenant.owner, undo)).left_out).toMatchObject(unrestored);
});

/** Tasks that show their links, count their changes, and cannot be deleted while they are a parent. */
async function taskApp(shop, { declared, beforeUpdate = async (_id: number) => {} }) {
  const to = declared ? { references: "task" } : {};
  const links = declared ? { merge_by: "id" } : {};
  const resources = [
    resource("task", {
      descriptor: {
        fields: { id: {}, name: {}, parent: to, links, changes: {} },
        mutation: inputOf({ name: {}, parent: {} }),
      },
    }),
    resource("link", { descriptor: { fields: { id: {}, from: to, to }, mutation: inputOf({ from: {}, to: {} }) } }),
  ];
  const records = new Map();
  let lastId = 0;
  const linksOf = (id) => [...records.values()].filter(({ from, to }) => from === id || to === id);
  const show = (record) => ({ body: "from" in record ? record : { ...record, links: linksOf(record.id) } });
  const app = await shop({ resources }, async ({ method, path, text }) => {
    const id = method === "POST" ? ++lastId : Number(path.split("/")[2]);
    if (method === "PATCH") await beforeUpdate(id);
    if (method === "POST") records.set(id, { id, ...(path === "/tasks" && { parent: null, changes: 0 }) });
    const record = records.get(id);
    if (!record || method === "GET") return record && show(record);
    if (method !== "DELETE")
      return show(Object.assign(record, JSON.parse(text), method !== "POST" && { changes: record.changes + 1 }));
    if ([...records.values()].some(({ parent }) => parent === id)) return { status: 422 };
    for (const gone of [record, ...linksOf(id)]) records.delete(gone.id);
    return { status: 204 };
  });
  return { ...app, records };
}

const ref = ($step: number) => ({ $step, path: "/id" });
const task = (name: string) => ({ resource: "shop.task", operation: "create", input: { name } });
const link = (from, to) => ({ resource: "shop.link", operation: "create", input: { from, to } });
const change = (id, input) => ({ resource: "shop.task", operation: "update", id, input });

test.for([true, false])("linked records are all undone (declared: %s)", async (declared, { tenant, shop }) => {
  const app = await taskApp(shop, { declared });
  const items = [
    task("A"),
    task("B"),
    task("C"),
    link(ref(0), ref(1)),
    link(ref(1), ref(2)),
    change(ref(0), { parent: ref(2) }),
  ];
  const { plan: undo, not_undone } = await follow(tenant, await run(tenant, app, items), "undo");
  expect(not_undone).toEqual([]);
  expect(statusesOf(await carryOut(tenant, app, undo))).toEqual(items.map(() => "succeeded"));
  expect(app.records.size).toBe(0);
});

test("records are undone with the later Plans that linked and changed them, but for one that a person edited", async ({
  tenant,
  shop,
}) => {
  const app = await taskApp(shop, { declared: true });
  const plans = [];
  for (const items of [[task("A"), task("B"), task("C")], [link(1, 2), link(2, 3)], [change("1", { name: "Z" })]])
    plans.unshift(await run(tenant, app, items));
  app.records.get(3).name = "A person's";
  const undos = [];
  for (const plan of plans) undos.push(await undoOf(tenant, plan));
  expect(await warningsOf(tenant, undos[2])).toMatchObject([{ index: 0, changed_since: [{ field: "name" }] }]);
  for (const undo of undos) await tenant.approve(undo);
  expect(statusesOf(await app.agent.ended(undos[2]))).toEqual(["excluded", "succeeded", "succeeded"]);
  expect([...app.records.keys()]).toEqual([3]);
});

test("a Plan watches a parent that another Plan has created since its last Step", async ({ tenant, shop }) => {
  const app = await taskApp(shop, {
    declared: true,
    async beforeUpdate(id) {
      if (id === 1) await carryOut(tenant, app, creation);
      else app.records.get(3).changes++;
    },
  });
  await run(tenant, app, [task("A"), task("B")]);
  const creation = await proposeBatch(app, [task("Parent")]);
  const moves = await run(tenant, app, [change("1", { parent: 3 }), change("2", { parent: 3 })]);
  expect(statusesOf(moves)).toEqual(["succeeded", "succeeded"]);
  expect(app.records.get(3).changes).toBe(1);

  await undoOf(tenant, moves);
  const undo = await undoOf(tenant, creation);
  expect(await warningsOf(tenant, undo)).toEqual([]);
  expect(statusesOf(undo)).toEqual(["pending"]);
});
