import { expect } from "vitest";
import { resource, test } from "./small-app";

const LEVELS = [..."abcdefgh"];
const collectionOf = (depth) =>
  `${LEVELS.slice(0, depth)
    .map((key) => `/${key}s/{${key}}`)
    .join("")}/${LEVELS[depth]}s`;

test("a Resource nested 8 deep is reached only through each of its ancestors", async ({ shop }) => {
  const resources = LEVELS.map((key, depth) => resource(key, { parent: LEVELS[depth - 1] }, collectionOf(depth)));
  const app = await shop({ resources }, ({ path }) =>
    path.endsWith("/cs/closed") ? { status: 403 } : { body: { id: 8 } },
  );
  const parent = { a: "1", b: "2", c: "3", d: "4", e: "5", f: "6", g: "7" };
  expect(await app.agent.call("data_detail", { resource: "shop.h", id: "8", parent })).toEqual({ record: { id: 8 } });
  expect(app.requests).toHaveLength(8);
  expect(app.requests.at(-1).url).toBe("/as/1/bs/2/cs/3/ds/4/es/5/fs/6/gs/7/hs/8");

  const closed = { resource: "shop.h", id: "8", parent: { ...parent, c: "closed" } };
  await expect(app.agent.call("data_detail", closed)).rejects.toMatchObject({ code: "app_rejected" });
  expect(app.requests.at(-1).url).toBe("/as/1/bs/2/cs/closed");
  await expect(app.agent.call("data_query", { resource: "shop.b" })).rejects.toMatchObject({
    issues: [{ path: "/parent/a", message: 'Missing. b.list needs "parent": {"a": "…"}.' }],
  });
});

const LINES = [1, 2, 3, 4].map((id) => ({ id, name: `Line ${id}`, order_id: id % 2 === 0 ? 20 : 10 }));
const line = (more = {}) => resource("line", { parent: "order", ...more });

function orders({ path }) {
  const [, collection, id] = path.split("/");
  if (collection === "orders") return { body: id ? { id: Number(id) } : [{ id: 10 }, { id: 20 }] };
  const body = id ? LINES[id - 1] : LINES;
  return body && { body };
}

test("with parent_match, another parent's record does not exist, though the App would serve it", async ({ shop }) => {
  const app = await shop({ resources: [resource("order"), line({ parent_match: { order_id: "{order}" } })] }, orders);
  const lines = { resource: "shop.line", parent: { order: "10" } };
  expect((await app.agent.call("data_query", lines)).records.map(({ id }) => id)).toEqual([1, 3]);
  const detail = async (id) => (await app.agent.send("POST", "/tools/data_detail", { ...lines, id })).body;
  expect(await detail("2")).toMatchObject({ code: "not_found" });
  expect(await detail("2")).toEqual(await detail("99"));
  await expect(app.agent.call("data_mutate", { ...lines, operation: "delete", id: "2" })).rejects.toMatchObject({
    code: "not_found",
  });

  const create = (input) => ({ ...lines, operation: "create", input });
  await expect(app.agent.call("data_mutate", create({ order_id: 20 }))).rejects.toMatchObject({
    issues: [{ path: "/input/order_id" }],
  });
  await app.carryOut("data_mutate", create({ name: "New" }));
  expect(app.writes()).toMatchObject([{ url: "/lines", text: '{"name":"New","order_id":"10"}' }]);
});

test("without parent_match, a route that lacks the parent is unsupported", async ({ shop }) => {
  const app = await shop({ resources: [resource("order"), line()] }, orders);
  await expect(
    app.agent.call("data_detail", { resource: "shop.line", parent: { order: "10" }, id: "2" }),
  ).rejects.toMatchObject({
    code: "unsupported_operation",
    detail: expect.stringContaining("declare parent_match"),
  });
  expect(app.requests).toEqual([]);
});

test("a Connection that fixes a parent is confined to it", async ({ shop }) => {
  const resources = [resource("order"), line({ parent_match: { order_id: "{order}" } })];
  const { agent } = await shop({ resources }, orders, { context: { order: 20 } });
  const ids = async (args) => (await agent.call("data_query", args)).records.map(({ id }) => id);
  expect((await agent.call("data_describe", { resource: "shop.line" })).parent.params).toEqual([]);
  expect([await ids({ resource: "shop.line" }), await ids({ resource: "shop.order" })]).toEqual([[2, 4], [20]]);
  await expect(ids({ resource: "shop.line", parent: { order: "10" } })).rejects.toMatchObject({
    issues: [{ path: "/parent/order" }],
  });
  await expect(agent.call("data_detail", { resource: "shop.order", id: "10" })).rejects.toMatchObject({
    code: "not_found",
  });
});

test("an id of several parameters joins their values", async ({ shop }) => {
  const member = { path: "/{owner:owner.login}/{repo:name}/" };
  const operations = { detail: member, update: member, delete: member };
  const app = await shop({ resources: [resource("repo", { operations })] }, () => ({ body: { name: "a b" } }));
  expect((await app.agent.call("data_describe", { resource: "shop.repo" })).id).toEqual({
    format: "{owner}/{repo}",
    fields: ["owner.login", "name"],
  });
  await app.agent.call("data_detail", { resource: "shop.repo", id: "acme/a b" });
  await expect(app.agent.call("data_detail", { resource: "shop.repo", id: "acme" })).rejects.toMatchObject({
    detail: expect.stringContaining("not of the form {owner}/{repo}"),
  });
  expect(app.requests.map(({ url }) => url)).toEqual(["/acme/a%20b/"]);
});

test("a record belongs to its parent by either of two fields, and to no other", async ({ shop }) => {
  const schema = { type: "object", properties: { from: { type: "integer" }, to: { type: "integer" } } };
  const link = resource("link", {
    parent: "order",
    parent_match: [{ from: "{order}" }, { to: "{order}" }],
    descriptor: {
      fields: { id: {}, from: { type: "integer" }, to: {} },
      mutation: { create_input_schema: schema, update_input_schema: schema },
    },
  });
  const links = [
    { id: 1, from: 7, to: 8 },
    { id: 2, from: 9, to: 7 },
    { id: 3, from: 8, to: 9 },
  ];
  const app = await shop({ resources: [resource("order"), link] }, ({ method, path }) => {
    if (path === "/links") return { body: method === "GET" ? links : links[0] };
    return { body: path.startsWith("/links/") ? links[Number(path.slice(7)) - 1] : { id: 7 } };
  });
  const under = { resource: "shop.link", parent: { order: "7" } };
  expect((await app.agent.call("data_query", under)).records).toEqual(links.slice(0, 2));
  expect((await app.agent.call("data_detail", { ...under, id: "2" })).record).toEqual(links[1]);
  const refusal = (args) => app.agent.call("data_mutate", { ...under, ...args }).catch(({ code }) => code);
  expect(await refusal({ operation: "delete", id: "3" })).toBe("not_found");
  expect(await refusal({ operation: "update", id: "2", input: { to: 8 } })).toBe("invalid_input");
  expect(await refusal({ operation: "create", input: { from: 9, to: 8 } })).toBe("invalid_input");
  await app.carryOut("data_mutate", { ...under, operation: "create", input: { to: 8 } });
  expect(app.writes()).toMatchObject([{ text: '{"to":8,"from":7}' }]);
});

test("a parent that is named by slug keeps the children that hold its id, and gains no others", async ({ shop }) => {
  const team = resource("team", { operations: { detail: { path: "/teams/{team:slug}" } } });
  const task = resource("task", {
    parent: "team",
    parent_match: { team_id: "{team:id}" },
    list: { query: { team_id: "{team:id}" } },
    descriptor: { fields: { id: {}, name: {}, team_id: { type: "integer" } } },
  });
  // The slug of one team is the id of another.
  const teams = [{ id: 9, slug: "5" }];
  const tasks = [9, 5].map((team_id, at) => ({ id: at + 1, team_id }));
  const app = await shop({ resources: [team, task] }, ({ method, path, text }) => {
    const [, kind, key] = path.split("/");
    const all = kind === "teams" ? teams : tasks;
    if (method === "POST")
      return { body: all[all.push({ id: 20 + all.length, slug: "new", ...JSON.parse(text) }) - 1] };
    return { body: key ? all.find(({ id, slug }) => key === (kind === "teams" ? slug : String(id))) : all };
  });
  const under = { resource: "shop.task", parent: { team: "5" } };
  expect((await app.agent.call("data_query", under)).records).toEqual([tasks[0]]);
  expect(app.requests.map(({ url }) => url)).toEqual(["/teams/5", "/tasks?team_id=9"]);
  await expect(app.agent.call("data_detail", { ...under, id: "2" })).rejects.toMatchObject({ code: "not_found" });

  const create = { ...under, operation: "create", input: { name: "A" } };
  const items = [
    create,
    { resource: "shop.team", operation: "create", input: { name: "B" } },
    { ...create, parent: { team: { $step: 1, path: "/slug" } } },
  ];
  const { steps } = await app.carryOut("data_mutate_batch", { items });
  expect(steps).toMatchObject(Array(3).fill({ status: "succeeded", mismatches: [] }));
  expect(tasks.slice(2).map(({ team_id }) => team_id)).toEqual([9, 21]);
});
