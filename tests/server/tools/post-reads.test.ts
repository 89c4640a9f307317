import { describe, expect } from "vitest";
import { pagesOf, resource, test } from "./small-app";

const ITEMS = Array.from({ length: 130 }, (_, at) => ({ id: at + 1, name: `Item ${at + 1}`, even: at % 2 === 1 }));
const ITEM = { resource: "shop.item" };
const post = (path, more = {}) => ({ method: "POST", path, effect: "read-only", ...more });
const idsOf = (pages) => pages.flatMap(({ records }) => records.map(({ id }) => id));

const searched = (operations = {}) =>
  resource("item", {
    descriptor: { fields: { id: { type: "integer" }, name: {}, cost: { hidden: true } } },
    http: { pagination: { style: "offset", offset_param: "/page/skip", size_param: "/page/take", max_size: 50 } },
    list: {
      filters: {
        even: { param: "/where/even/eq", schema: { type: "boolean" } },
        lang: {},
        any: { param: "/where", schema: { type: "object" } },
        price: { param: "/where/cost/eq" },
      },
      sorts: { id: { desc: { "/sort/0": "-id" } } },
      search: { param: "/where/name/like" },
    },
    operations: {
      list: post("/items/filter", { body: { where: { gone: false } }, count_path: "/items/count" }),
      detail: post("/items/filter", { body: { where: { id: ["{item:id}"] } }, http: { record_at: "/0" } }),
      ...operations,
    },
  });

function searchingApp(items = structuredClone(ITEMS)) {
  return ({ method, path, text }) => {
    const { where = {}, sort, page = { skip: 0, take: 50 }, ...input } = JSON.parse(text);
    if (method === "PATCH") return { body: Object.assign(items[Number(path.split("/")[2]) - 1], input) };
    const found = items.filter(
      ({ id, name, even }) =>
        (where.id?.includes(id) ?? true) && name.includes(where.name?.like ?? "") && (where.even?.eq ?? even) === even,
    );
    if (path === "/items/count") return { body: String(found.length) };
    return { body: (sort ? found.toReversed() : found).slice(page.skip, page.skip + page.take) };
  };
}

test("a list by POST is filtered, sorted, searched, paged and counted in its body", async ({ shop }) => {
  const app = await shop({ resources: [searched()] }, searchingApp());
  expect(idsOf(await pagesOf(app.agent, "data_query", ITEM, [7, 60]))).toEqual(ITEMS.map(({ id }) => id));

  app.requests.length = 0;
  const query = { ...ITEM, filter: { even: "true", lang: "ko" }, sort: "-id", search: "Item 1", limit: 2 };
  const first = await app.agent.call("data_query", query);
  expect([idsOf([first]), first.total]).toEqual([[130, 128], 21]);
  const asked = { where: { gone: false, even: { eq: true }, name: { like: "Item 1" } }, sort: ["-id"] };
  expect(app.requests.map(({ url, text }) => [url, JSON.parse(text)])).toEqual([
    ["/items/filter?lang=ko", { ...asked, page: { skip: 0, take: 26 } }],
    ["/items/count?lang=ko", asked],
  ]);

  const next = { ...query, cursor: first.next_cursor };
  expect(idsOf([await app.agent.call("data_query", next)])).toEqual([126, 124]);
  await expect(app.agent.call("data_query", { ...next, search: "Item 2" })).rejects.toMatchObject({
    issues: [{ path: "/cursor" }],
  });
});

test("no filter in a body asks about a hidden field", async ({ shop }) => {
  const app = await shop({ resources: [searched()] }, searchingApp());
  for (const filter of [{ price: "3" }, { any: { cost: { eq: 3 } } }])
    await expect(app.agent.call("data_query", { ...ITEM, filter })).rejects.toMatchObject({ code: "invalid_input" });
  expect(app.requests).toEqual([]);
});

test("a detail that is a search for one id gives each record its own diff and read back", async ({ shop }) => {
  const app = await shop({ resources: [searched()].map(withUpdate) }, searchingApp());
  await expect(app.agent.call("data_detail", { ...ITEM, id: "999" })).rejects.toMatchObject({ code: "not_found" });
  const items = ["7", "8"].map((id) => ({ ...ITEM, operation: "update", id, input: { name: "New" } }));
  expect((await app.carryOut("data_mutate_batch", { items })).steps).toMatchObject([
    { status: "succeeded", changes: [{ before: "Item 7" }], mismatches: [] },
    { status: "succeeded", changes: [{ before: "Item 8" }], mismatches: [] },
  ]);
});

function withUpdate(declared) {
  return { ...declared, descriptor: { ...declared.descriptor, mutation: resource("item").descriptor.mutation } };
}

test("a record of another id is never taken for the one that was asked for", async ({ shop }) => {
  const { agent } = await shop({ resources: [searched()] }, () => ({ body: ITEMS }));
  await expect(agent.call("data_detail", { ...ITEM, id: "7" })).rejects.toMatchObject({
    detail: expect.stringContaining("of another id"),
  });
});

test.for([
  ["says nothing of its effect", { method: "POST", path: "/items/filter" }, "method"],
  ["is a PUT", post("/items/filter", { method: "PUT" }), "method"],
  ["has the create's route", post("/items/"), "path"],
  ["counts on the create's route", post("/items/filter", { count_path: "/items" }), "count_path"],
  ["has a parameter that nothing fills", post("/items/filter", { body: { of: "{shelf}" } }), "body"],
])("a list is refused if it %s", async ([, list, key], { shop }) => {
  await expect(shop({ resources: [searched({ list })] }, () => undefined)).rejects.toMatchObject({
    issues: [{ path: `/apps/0/resources/0/operations/list/${key}` }],
  });
});

describe("a nested cursor", () => {
  const contract = (list, cursor_param, cursor_at = "/pages/next/starting_after") => ({
    http: { records_at: "/data", total_at: "/total_count", pagination: { style: "cursor", cursor_param, cursor_at } },
    resources: [resource("item", { operations: { list } })],
  });
  const handle = ({ query, text }) => {
    const start = text ? (JSON.parse(text).pagination?.after ?? 0) : Number(query.get("after"));
    const next = start + 50 < ITEMS.length ? { next: { starting_after: start + 50 } } : {};
    return { body: { data: ITEMS.slice(start, start + 50), total_count: ITEMS.length, pages: next } };
  };

  test.for([
    [{ path: "/items" }, "after"],
    [post("/items/search"), "/pagination/after"],
  ])("is followed to the end of %j", async ([list, param], { shop }) => {
    const { agent } = await shop(contract(list, param), handle);
    const pages = await pagesOf(agent, "data_query", ITEM, [40]);
    expect(idsOf(pages)).toEqual(ITEMS.map(({ id }) => id));
    expect(pages.filter((page) => "incomplete" in page)).toEqual([]);
  });

  test("that the Contract misses leaves a last page which says that records are missing", async ({ shop }) => {
    const { agent } = await shop(contract({ path: "/items" }, "after", "/pages/cursor"), handle);
    expect((await pagesOf(agent, "data_query", ITEM, [40])).map(({ incomplete }) => incomplete)).toEqual([
      undefined,
      expect.stringContaining("counts 130 records, but its list ended after 50"),
    ]);
  });
});

test("a list that the gateway filters itself claims no missing records", async ({ shop }) => {
  const line = resource("line", {
    parent: "item",
    parent_match: { item_id: "{item}" },
    http: { total_header: "X-Total" },
  });
  const lines = [1, 2].map((id) => ({ id, item_id: id }));
  const { agent } = await shop({ resources: [resource("item"), line] }, ({ path }) =>
    path === "/lines" ? { body: lines, headers: { "x-total": "9" } } : { body: ITEMS[0] },
  );
  expect(await agent.call("data_query", { resource: "shop.line", parent: { item: "1" } })).toEqual({
    records: [{ id: 1 }],
    next_cursor: null,
  });
});

test("a next link does not send a POST to another route", async ({ shop }) => {
  const http = { records_at: "/data", pagination: { style: "next_url", next_at: "/next" } };
  const resources = [resource("item", { http, operations: { list: post("/items/filter") } })];
  const app = await shop({ resources }, () => ({ body: { data: [ITEMS[0]], next: "/items?page=2" } }));
  await expect(app.agent.call("data_query", ITEM)).rejects.toMatchObject({ code: "app_error" });
  expect(app.requests.map(({ url }) => url)).toEqual(["/items/filter"]);
});
