import { expect } from "vitest";
import { resource, test } from "./small-app";

const path = "/items/{item:id}";
const text = { type: "string" };
const update = (input) => ({ resource: "shop.item", operation: "update", id: "1", input });
const CLEAN = { status: "succeeded", mismatches: [] };

function item(operations, { properties = {}, required = [], fields = {}, ...more } = {}) {
  const schema = { type: "object", required, properties: { name: text, color: text, ...properties } };
  const descriptor = {
    fields: { id: { type: "integer" }, name: text, color: text, ...fields },
    mutation: { create_input_schema: schema, update_input_schema: schema },
  };
  return { resources: [resource("item", { descriptor, operations, ...more })] };
}

/** An App with one record. `read` gives the values that a write's body holds. */
function oneRecord(read = (body) => body, wrap = (record) => record) {
  const record = { id: 1, name: "Chair", color: "red", rev: 4 };
  const handle = ({ method, text }) => {
    if (method !== "GET") Object.assign(record, read(JSON.parse(text), record));
    return { body: wrap(record) };
  };
  return { record, handle };
}

async function undo(tenant, app, plan) {
  const { plan: follower } = await tenant.owner.post(`/plans/${plan.id}/undo`);
  await tenant.approve(follower);
  const status = async () => (await tenant.owner.get(`/plans/${follower.id}`)).plan.status;
  await expect.poll(status, { timeout: 20_000 }).toBe("completed");
  return app.writes().at(-1);
}

test("an option beside the body is reviewed, but not compared, carried over or undone", async ({ shop, tenant }) => {
  const declared = { method: "PUT", path, replaces: true, query_input: ["notify", "api-version"] };
  const properties = { notify: { type: "boolean" }, "api-version": text };
  const { record, handle } = oneRecord();
  const app = await shop(item({ update: declared }, { properties, required: ["api-version", "color"] }), handle);
  for (const input of [{ name: "Lamp" }, { "api-version": "7" }])
    await expect(app.agent.call("data_mutate", update(input))).rejects.toMatchObject({ code: "invalid_input" });

  const { plan } = await app.agent.call("data_mutate", update({ name: "Lamp", notify: true, "api-version": "7" }));
  expect(plan.steps[0].changes).toEqual([
    { field: "name", before: "Chair", after: "Lamp" },
    { field: "notify", after: true, option: true },
    { field: "api-version", after: "7", option: true },
  ]);
  record.rev = 5;
  await tenant.approve(plan);
  expect((await app.agent.ended(plan)).steps).toMatchObject([CLEAN]);
  expect(app.writes()).toMatchObject([
    { url: "/items/1?notify=true&api-version=7", text: '{"color":"red","name":"Lamp"}' },
  ]);
  expect(await undo(tenant, app, plan)).toMatchObject({
    url: "/items/1?api-version=7",
    text: '{"color":"red","name":"Chair"}',
  });
});

test("a mask lists the fields that are sent", async ({ shop }) => {
  const declared = { path, mask_param: "update_mask", http: { array_params: "comma" } };
  const app = await shop(item({ update: declared }), oneRecord().handle);
  await app.carryOut("data_mutate", update({ name: "Lamp", color: "blue" }));
  expect(app.writes()[0].query.get("update_mask")).toBe("name,color");
});

test("an update on the collection sends the id in its body, and input cannot name another", async ({ shop }) => {
  const declared = { method: "PUT", path: "/items", replaces: true, body: { id: "{item}", note: "{as is}" } };
  const app = await shop(item({ update: declared }, { properties: { id: { type: "integer" } } }), oneRecord().handle);
  await expect(app.agent.call("data_mutate", update({ id: 2, name: "Lamp" }))).rejects.toMatchObject({
    issues: [{ path: "/input/id" }],
  });
  const [step] = (await app.carryOut("data_mutate", update({ name: "Lamp" }))).steps;
  expect(step).toMatchObject({ ...CLEAN, changes: [{ field: "name", before: "Chair" }, { field: "note" }] });
  expect(app.writes()).toMatchObject([
    { url: "/items", text: '{"color":"red","name":"Lamp","note":"{as is}","id":1}' },
  ]);
});

const fromPatch = (steps) =>
  Object.fromEntries(steps.filter(({ op }) => op !== "test").map(({ path, value }) => [path.slice(1), value]));
const inTasks = (record) => ({ Tasks: [record] });

test.for([
  {
    form: "JSON Patch",
    http: { format: "json_patch" },
    app: () => oneRecord(fromPatch),
    type: "application/json-patch+json",
    sent: (name, rev) => [
      { op: "test", path: "/rev", value: rev },
      { op: "replace", path: "/color", value: "red" },
      { op: "replace", path: "/name", value: name },
    ],
    marked: (ref) => [
      { op: "add", path: "/name", value: "Desk" },
      { op: "add", path: "/ref", value: ref },
    ],
  },
  {
    form: "a list",
    http: { body_at: "/0" },
    app: () => oneRecord(([values]) => values),
    sent: (name, rev) => [{ color: "red", name, rev }],
    marked: (ref) => [{ name: "Desk", ref }],
  },
  {
    form: "a wrapped list",
    http: { body_at: "/Tasks/0", record_at: "/Tasks/0" },
    app: () => oneRecord(({ Tasks }) => Tasks[0], inTasks),
    sent: (name, rev) => inTasks({ color: "red", name, rev }),
    marked: (ref) => inTasks({ name: "Desk", ref }),
  },
])("$form has a field diff, a version, a marker and an Undo", async (habit, { shop, tenant }) => {
  const operations = {
    update: { path, replaces: true, version_field: "rev" },
    create: { path: "/items", marker_field: "ref" },
  };
  const { record, handle } = habit.app();
  const app = await shop(item(operations, { http: habit.http, fields: { rev: {} } }), handle);
  const plan = await app.carryOut("data_mutate", update({ name: "Lamp" }));
  expect(plan.steps).toMatchObject([{ ...CLEAN, changes: [{ field: "name", before: "Chair", after: "Lamp" }] }]);
  expect(JSON.parse(app.writes()[0].text)).toEqual(habit.sent("Lamp", 4));
  expect(app.writes()[0].headers["content-type"]).toBe(habit.type ?? "application/json");

  record.rev = 5;
  expect(JSON.parse((await undo(tenant, app, plan)).text)).toEqual(habit.sent("Chair", 5));

  const create = { resource: "shop.item", operation: "create", input: { name: "Desk" } };
  expect((await app.carryOut("data_mutate", create)).steps).toMatchObject([CLEAN]);
  expect(JSON.parse(app.writes()[2].text)).toEqual(habit.marked(expect.stringMatching(/.{16}/)));
});

test("a body that is one field's list has that field's diff and Undo", async ({ shop, tenant }) => {
  const input_schema = { type: "object", required: ["tags"], properties: { tags: { type: "array" } } };
  const action = { key: "set_tags", permission: "shop.item.tag", method: "PUT", path: `${path}/tags`, input_schema };
  const actions = [{ ...action, body_field: "tags", sets: { tags: "{input.tags}" } }];
  const { record, handle } = oneRecord((tags) => ({ tags }));
  record.tags = ["old"];
  const app = await shop({ resources: [resource("item", { descriptor: { actions } })] }, handle);
  const plan = await app.carryOut("data_action", {
    resource: "shop.item",
    action: "set_tags",
    id: "1",
    input: { tags: ["a", "b"] },
  });
  expect(plan.steps).toMatchObject([{ ...CLEAN, changes: [{ field: "tags", before: ["old"], after: ["a", "b"] }] }]);
  await undo(tenant, app, plan);
  expect(app.writes().map((each) => each.text)).toEqual(['["a","b"]', '["old"]']);
});

test.for([
  [{ query_input: ["notfy"] }, "query_input/0"],
  [{ body_field: "name" }, "body_field"],
])("%j is refused where it would lose input", async ([declared, key], { shop }) => {
  await expect(shop(item({ update: { path, ...declared } }), () => undefined)).rejects.toMatchObject({
    issues: [{ path: `/apps/0/resources/0/operations/update/${key}` }],
  });
});

test.for([
  ["ISO-8859-1", "ISO-8859-1"],
  ["UTF-16", "utf-8"],
])("a body declared as %s reads right in the charset that its header names", async ([declared, named], { shop }) => {
  const http = { content_type: `application/json; charset=${declared}` };
  const app = await shop(item({}, { http }), oneRecord().handle);
  expect((await app.carryOut("data_mutate", update({ name: "Köln 🙂" }))).steps).toMatchObject([CLEAN]);
  expect(app.writes()).toMatchObject([
    { text: '{"name":"K\\u00f6ln \\ud83d\\ude42"}', headers: { "content-type": `application/json; charset=${named}` } },
  ]);
});
