import { expect } from "vitest";
import { resource, test } from "./small-app";

const item = { resource: "shop.item" };
const update = (input, id = "1") => ({ ...item, operation: "update", id, input });

function writable(fields, more = {}) {
  const properties = Object.fromEntries(Object.entries(fields).map(([name, { type }]) => [name, { type }]));
  const schema = { type: "object", properties };
  const mutation = { create_input_schema: schema, update_input_schema: schema };
  return {
    resources: [
      resource("item", { descriptor: { fields: { id: { type: "integer" }, ...fields }, mutation }, ...more }),
    ],
  };
}
const name = { type: "string" };
const at = (method, more = {}) => ({ operations: { update: { method, path: "/items/{item:id}", ...more } } });

test("a body goes under its wrapper key, to a path that ends in .json", async ({ shop }) => {
  let record = { id: 1, name: "Old" };
  const member = { path: "/items/{item:id}.json" };
  const contract = writable(
    { name },
    {
      http: { record_at: "/item", body_at: "/item" },
      operations: { detail: member, update: { ...member, method: "PUT" } },
    },
  );
  const app = await shop(contract, ({ text }) => {
    if (text) record = { ...record, ...JSON.parse(text).item };
    return { body: { item: record } };
  });
  const plan = await app.carryOut("data_mutate", update({ name: "New" }));
  expect(plan.steps).toMatchObject([{ status: "succeeded", result: { id: 1, name: "New" }, mismatches: [] }]);
  expect(app.writes()).toMatchObject([{ method: "PUT", url: "/items/1.json", text: '{"item":{"name":"New"}}' }]);
});

test("JSON:API is read as flat records, and written with its type, id and relationships", async ({ shop }) => {
  let data = {
    type: "items",
    id: "1",
    attributes: { name: "Old" },
    relationships: { maker: { data: { type: "makers", id: "4" } } },
  };
  const http = { format: "jsonapi", jsonapi_type: "items" };
  const app = await shop(
    writable({ name, maker: { type: "integer", relationship: "makers" } }, { http }),
    ({ path, text }) => {
      if (text) data = JSON.parse(text).data;
      return { body: { data: path === "/items" ? [data] : data } };
    },
  );
  expect((await app.agent.call("data_query", item)).records).toEqual([{ id: "1", name: "Old", maker: "4" }]);
  const plan = await app.carryOut("data_mutate", update({ name: "New", maker: 5 }));
  expect(plan.steps).toMatchObject([{ status: "succeeded", mismatches: [] }]);
  expect(app.writes()[0].headers["content-type"]).toBe("application/vnd.api+json");
  expect(data).toEqual({
    type: "items",
    id: "1",
    attributes: { name: "New" },
    relationships: { maker: { data: { type: "makers", id: "5" } } },
  });
});

test("a form is encoded, and an update may be a POST", async ({ shop }) => {
  const http = { format: "form", array_params: "brackets" };
  const contract = writable({ name, tags: { type: "array" }, size: { type: "object" } }, { http, ...at("POST") });
  const app = await shop(contract, () => ({ body: { id: 1, name: "Old", tags: [], size: {} } }));
  await app.carryOut("data_mutate", update({ name: "a&b=ü +", tags: ["x", "y"], size: { cm: 3 } }));
  const [write] = app.writes();
  expect(write).toMatchObject({
    method: "POST",
    url: "/items/1",
    headers: { "content-type": "application/x-www-form-urlencoded" },
  });
  expect([...new URLSearchParams(write.text)]).toEqual([
    ["name", "a&b=ü +"],
    ["tags[]", "x"],
    ["tags[]", "y"],
    ["size[cm]", "3"],
  ]);
});

test("a replacing PUT carries the other writable fields over, in the form in which they are written", async ({
  shop,
}) => {
  const fields = { name, note: name, status_id: { type: "integer", read_at: "/status/id" } };
  const app = await shop(writable(fields, at("PUT", { replaces: true })), () => ({
    body: { id: 1, name: "Old", note: "Keep", status: { id: 3, name: "Open" }, created: "2020" },
  }));
  const plan = await app.carryOut("data_mutate", update({ name: "New" }));
  expect(plan.steps[0].changes).toEqual([{ field: "name", before: "Old", after: "New" }]);
  expect(JSON.parse(app.writes()[0].text)).toEqual({ name: "New", note: "Keep", status_id: 3 });
});

test("a field is compared at its read_at, and one that cannot be read has no before-value", async ({ shop }) => {
  const record = { id: 1, status: { id: 3 }, tags: [{ id: 1 }] };
  const fields = {
    status_id: { type: "integer", read_at: "/status/id" },
    tag_ids: { type: "array", read_at: "/tags/*/id", unordered: true },
    remark: { type: "string", write_only: true },
  };
  const app = await shop(writable(fields), ({ text }) => {
    if (text) record.tags = [{ id: 2 }, { id: 1 }];
    return { body: record };
  });
  const [step] = (await app.carryOut("data_mutate", update({ status_id: 4, tag_ids: [1, 2], remark: "Why" }))).steps;
  expect(step.changes).toEqual([
    { field: "status_id", before: 3, after: 4 },
    { field: "tag_ids", before: [1], after: [1, 2] },
    { field: "remark", after: "Why" },
  ]);
  expect(step.mismatches).toEqual([{ field: "status_id", expected: 4, actual: 3 }]);
});

test("an empty answer to a write is a success", async ({ shop }) => {
  let record = { id: 1, name: "Old" };
  const app = await shop(writable({ name }), ({ method, text }) => {
    if (method === "GET") return record ? { body: record } : undefined;
    if (method !== "POST") record = text && { ...record, ...JSON.parse(text) };
    return { status: method === "POST" ? 201 : 204 };
  });
  const items = [
    { ...item, operation: "create", input: { name: "Other" } },
    update({ name: "New" }),
    { ...item, operation: "delete", id: "1" },
  ];
  expect(await app.carryOut("data_mutate_batch", { items })).toMatchObject({
    status: "completed",
    steps: [{ result: null }, { result: { id: 1, name: "New" } }, { result: null }],
  });
});

test("a list parameter repeats, joins or takes brackets, as declared", async ({ shop }) => {
  const schema = { type: "array", items: { type: "string" } };
  const list = {
    query: { state: "all" },
    filters: { tags: { schema }, any: { param: "or", join: "|", schema }, state: {} },
  };
  const resources = ["repeat", "comma", "brackets"].map((style) =>
    resource(style, { list, http: { array_params: style } }),
  );
  const app = await shop({ resources }, () => ({ body: [] }));
  for (const { key } of resources)
    await app.agent.call("data_query", { resource: `shop.${key}`, filter: { tags: ["a", "b"] } });
  await app.agent.call("data_query", { resource: "shop.repeat", filter: { any: ["a", "b"], state: "open" } });
  expect(app.requests.map(({ url }) => decodeURIComponent(url))).toEqual([
    "/repeats?state=all&tags=a&tags=b",
    "/commas?state=all&tags=a,b",
    "/bracketss?state=all&tags[]=a&tags[]=b",
    "/repeats?state=open&or=a|b",
  ]);
  await expect(
    app.agent.call("data_query", { resource: "shop.comma", filter: { tags: ["a,b"] } }),
  ).rejects.toMatchObject({
    issues: [{ path: "/filter/tags", message: expect.stringContaining("would split") }],
  });
});

test("an integer above 2^53 keeps its digits in both directions", async ({ shop }) => {
  const [id, maker] = ["9007199254740993", "18446744073709551615"];
  const app = await shop(writable({ name, maker_id: { type: "integer" } }), ({ path }) => {
    const record = `{"id":${id},"name":"a","maker_id":7}`;
    return { body: path === "/items" ? `[${record}]` : record };
  });
  expect((await app.agent.call("data_query", item)).records).toEqual([{ id, name: "a", maker_id: 7 }]);
  const asNumbers = `{"resource":"shop.item","operation":"update","id":${id},"input":{"maker_id":${maker}}}`;
  const plan = await app.carryOut("data_mutate", asNumbers);
  expect(plan.steps[0].changes).toEqual([{ field: "maker_id", before: 7, after: maker }]);
  await app.carryOut("data_mutate", update({ maker_id: maker, name: maker }, id));
  expect(app.writes()).toMatchObject([
    { url: `/items/${id}`, text: `{"maker_id":${maker}}` },
    { url: `/items/${id}`, text: `{"maker_id":${maker},"name":"${maker}"}` },
  ]);
});

test("a hidden field is in no record, diff, result or error, and cannot be set under an open schema", async ({
  shop,
  tenant,
}) => {
  const record = { id: 1, name: null, api_key: "k-123", boss: { id: 2, api_key: "k-456" } };
  const app = await shop(writable({ name, api_key: { type: "string", hidden: true } }), ({ path }) =>
    path === "/items/2" ? { status: 409, body: { conflict: record } } : { body: path === "/items" ? [record] : record },
  );
  const plans = [
    await app.carryOut("data_mutate", update({ name: "a" })),
    await app.carryOut("data_mutate", { ...item, operation: "delete", id: "1" }),
  ];
  const detail = await app.agent.call("data_detail", { ...item, id: "1" });
  expect(detail.record).toEqual({ id: 1, name: null, boss: { id: 2 } });
  const shown = [
    plans,
    await tenant.owner.get(`/plans/${plans[1].id}`),
    await app.agent.call("data_query", item),
    await app.agent.call("data_describe", item),
    (await app.agent.send("POST", "/tools/data_detail", { ...item, id: "2" })).body,
  ];
  expect(JSON.stringify(shown)).not.toMatch(/api_key|k-123|k-456/);
  for (const input of [{ api_key: "a" }, { API_KEY: "a" }, { boss: { api_key: "a" } }])
    await expect(app.agent.call("data_mutate", update(input))).rejects.toMatchObject({ code: "invalid_input" });
});
