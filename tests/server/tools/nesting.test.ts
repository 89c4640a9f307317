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
