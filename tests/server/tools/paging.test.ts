import { expect } from "vitest";
import { pagesOf, resource, test } from "./small-app";

const ITEMS = Array.from({ length: 23 }, (_, at) => ({ id: at + 1, name: `Item ${at + 1}` }));
/** Every App here caps its pages at this size, in silence. */
const CAP = 5;
const from = (start) => ITEMS.slice(Number(start), Number(start) + CAP);
const after = (start) => (Number(start) + CAP < ITEMS.length ? Number(start) + CAP : null);
const nextUrl = (origin, start) => after(start) && `${origin}/items?start=${after(start)}`;

const STYLES = {
  "page and size": [
    { pagination: { style: "page", size_param: "size" } },
    ({ query }) => ({ body: from((query.get("page") - 1) * CAP) }),
  ],
  "page, with 404 past the end": [
    { pagination: { style: "page", page_param: "p", first_page: 0 } },
    ({ query }) => (query.get("p") * CAP < ITEMS.length ? { body: from(query.get("p") * CAP) } : undefined),
  ],
  "page, which the App ignores": [{ pagination: { style: "page", size_param: "size" } }, () => ({ body: ITEMS })],
  "limit and offset": [
    { pagination: { style: "offset", size_param: "limit" }, total_header: "X-Total-Count" },
    ({ query }) => ({ body: from(query.get("offset")), headers: { "x-total-count": "23" } }),
  ],
  "a cursor in the body": [
    { pagination: { style: "cursor", cursor_at: "/meta/next" }, records_at: "/items" },
    ({ query }) => {
      const start = query.get("cursor")?.replace("a+b/=", "") ?? 0;
      return { body: { items: from(start), meta: { next: after(start) && `a+b/=${after(start)}` } } };
    },
  ],
  "the last record's id": [
    { pagination: { style: "last_id", cursor_param: "after", has_more_at: "/more" }, records_at: "/data" },
    ({ query }) => ({ body: { data: from(query.get("after")), more: after(query.get("after")) !== null } }),
  ],
  "a Link header": [
    { pagination: { style: "link" } },
    ({ query, origin }) => {
      const next = nextUrl(origin, query.get("start"));
      return {
        body: from(query.get("start")),
        headers: { link: `</items>; rel="first"${next ? `, <${next}>; rel="next"` : ""}` },
      };
    },
  ],
  "a next URL": [
    { pagination: { style: "next_url", next_at: "/next" }, records_at: "/results" },
    ({ query, origin }) => ({ body: { results: from(query.get("start")), next: nextUrl(origin, query.get("start")) } }),
  ],
  none: [{}, () => ({ body: ITEMS })],
};

test.for(Object.keys(STYLES))("paging by %s gives each record once, at any limit", async (style, { shop }) => {
  const [http, handle] = STYLES[style];
  const { agent } = await shop({ http, resources: [resource("item")] }, handle);
  for (const limits of [[23], [500], [1, 7, 2, 5]]) {
    const pages = await pagesOf(agent, "data_query", { resource: "shop.item" }, limits);
    expect(pages.flatMap((page) => page.records)).toEqual(ITEMS);
    for (const page of pages.slice(0, -1)) expect(page.records).toHaveLength(page.limit);
    expect(pages.at(-1).records.length).toBeGreaterThan(0);
    expect(pages.at(-1).records.length).toBeLessThanOrEqual(pages.at(-1).limit);
  }
  expect(await agent.call("data_aggregate", { resource: "shop.item", sum: ["id"] })).toEqual({
    groups: [{ value: null, count: 23, sums: { id: 276 } }],
    scanned: 23,
    complete: true,
  });
});

test("a next URL on another origin gets no request", async ({ shop, serve }) => {
  const other = await serve(() => ({ body: { results: [] } }));
  let path = "/elsewhere";
  const { agent } = await shop({ http: STYLES["a next URL"][0], resources: [resource("item")] }, ({ query }) => ({
    body: {
      results: from(query.get("start")),
      next: nextUrl(other.origin, query.get("start"))?.replace("/items", path) ?? null,
    },
  }));
  await expect(agent.call("data_query", { resource: "shop.item" })).rejects.toMatchObject({
    code: "app_error",
    detail: expect.stringContaining("another origin"),
  });
  // Behind a proxy, an App names this very list at its public address. The Connection's own address has it too.
  path = "/items";
  expect((await agent.call("data_query", { resource: "shop.item" })).records).toEqual(ITEMS);
  expect(other.requests).toEqual([]);
});
