import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { Page } from "@/lib/connectors/connector";
import { type PageOptions, readPage } from "@/lib/connectors/http/paging";
import { MOST_REQUESTS, type Position } from "@/lib/connectors/shared/paging";
import type { Resource } from "@/lib/contract/catalog";
import type { DeclaredHttp } from "@/lib/contract/schema/contract";
import { Problem } from "@/lib/platform/errors";
import type { AppAnswer, AppRequest } from "@/lib/upstream/messages";
import { answer, shopResource, target } from "./fixtures";

const BASE_URL = "http://app.invalid/api";
const STYLES = ["page", "offset", "cursor", "last_id", "link", "next_url", "none"] as const;
type Style = (typeof STYLES)[number];

interface Habits {
  count: number;
  /** The most that it gives, whatever is asked. */
  cap: number;
  ignores: "nothing" | "size" | "paging";
  givesTotal: boolean;
  pastEnd: "empty" | "last page" | "404";
}

const PLAIN: Habits = { count: 60, cap: 100, ignores: "nothing", givesTotal: false, pastEnd: "empty" };

function paged(style: Style, http: DeclaredHttp = {}): Resource {
  const params = { size_param: "size", page_param: "at", offset_param: "at", cursor_param: "at" };
  const pagination = { style, ...params, id_field: "number", cursor_at: "/cursor", next_at: "/next" };
  return shopResource("order", ({ order }) => {
    order.http = { pagination, records_at: "/items", total_header: "X-Total", ...http };
  });
}

/** An App whose orders are numbered from 1. */
function appWith(style: Style, habits: Habits): (request: AppRequest) => Promise<AppAnswer> {
  const all = Array.from({ length: habits.count }, (_, at) => ({ number: at + 1 }));
  return async (request) => {
    const query = new Map(request.query);
    const headers: Record<string, string> = habits.givesTotal ? { "x-total": String(all.length) } : {};
    if (habits.ignores === "paging" || style === "none") return answer({ items: all }, headers);
    const size = habits.ignores === "size" ? habits.cap : Math.min(habits.cap, Number(query.get("size")));
    let start = style === "page" ? (Number(query.get("at")) - 1) * size : Number(query.get("at") ?? 0);
    if (style === "page" && start > 0 && start >= all.length) {
      if (habits.pastEnd === "404") throw new Problem("not_found", "No such page.");
      if (habits.pastEnd === "last page") start -= size;
    }
    const items = all.slice(start, start + size);
    const cursor = items.length === size ? String(start + size) : null;
    const next = cursor && `${BASE_URL}${request.path}?at=${cursor}&size=${size}`;
    return answer(
      { items, cursor, next },
      next ? { ...headers, link: `</first>; rel="first", <${next}>; rel="next"` } : headers,
    );
  };
}

function read(resource: Resource, options: Partial<PageOptions> & Pick<PageOptions, "fetch">): Promise<Page> {
  return readPage(resource, target(null, { order: "7" }), {
    args: {},
    limit: 25,
    position: null,
    baseUrl: BASE_URL,
    ...options,
  });
}

function recording(reply: (request: AppRequest) => AppAnswer | Promise<AppAnswer>) {
  const requests: AppRequest[] = [];
  const fetch = async (request: AppRequest): Promise<AppAnswer> => {
    requests.push(request);
    return reply(request);
  };
  return { requests, fetch };
}

describe("paging", () => {
  const habits = fc.record<Habits>({
    count: fc.integer({ min: 0, max: 130 }),
    cap: fc.integer({ min: 4, max: 120 }),
    ignores: fc.constantFrom("nothing", "nothing", "size", "paging"),
    givesTotal: fc.boolean(),
    pastEnd: fc.constantFrom("empty", "last page", "404"),
  });
  const limits = fc.array(fc.integer({ min: 1, max: 70 }), { minLength: 1, maxLength: 5 });

  it.each(STYLES)("by %s gives each record once, in full pages, with no cursor after the last", async (style) => {
    const resource = paged(style);
    const property = fc.asyncProperty(habits, limits, async (app, sizes) => {
      const numbers: unknown[] = [];
      let position: Position | null = null;
      for (let call = 0; call === 0 || position; call++) {
        const limit = sizes[call % sizes.length] ?? 1;
        const page: Page = await read(resource, { limit, position, fetch: appWith(style, app) });
        expect(page.records).toHaveLength(Math.min(limit, app.count - numbers.length));
        numbers.push(...page.records.map((record) => record.number));
        expect(page.next === null).toBe(numbers.length === app.count);
        position = JSON.parse(JSON.stringify(page.next));
      }
      expect(numbers).toEqual(Array.from({ length: app.count }, (_, at) => at + 1));
    });
    await fc.assert(property, { seed: 5, numRuns: 120 });
  });

  it("needs one request for a first page, and gives the total", async () => {
    const { requests, fetch } = recording(appWith("page", { ...PLAIN, givesTotal: true }));
    expect((await read(paged("page"), { fetch, args: { search: "x" } })).total).toBe(60);
    expect(requests).toEqual([
      {
        method: "GET",
        path: "/north/orders",
        query: [
          ["state", "any"],
          ["q", "x"],
          ["at", "1"],
          ["size", "26"],
        ],
        body: null,
      },
    ]);
  });

  it("ends a page before the first record that does not fit, and goes on from it", async () => {
    const [resource, fetch] = [paged("offset"), appWith("offset", PLAIN)];
    const asked: unknown[] = [];
    const first = await read(resource, { fetch, fits: ({ number }) => asked.push(number) < 3 });
    expect([asked, first.records]).toEqual([
      [1, 2, 3],
      [{ number: 1 }, { number: 2 }],
    ]);
    expect((await read(resource, { fetch, limit: 1, position: first.next })).records).toEqual([{ number: 3 }]);
  });

  it("makes a bounded number of requests, even when the App's empty pages never end", async () => {
    const { requests, fetch } = recording(() => answer({ items: [], cursor: `c${requests.length}` }));
    expect(await read(paged("cursor"), { fetch })).toMatchObject({ records: [], next: { token: `c${MOST_REQUESTS}` } });
    expect(requests).toHaveLength(MOST_REQUESTS);
  });

  it("does not call it the end when the App repeats a page and counts more", async () => {
    const fetch = async () => answer({ items: [{ number: 1 }] }, { "x-total": "9" });
    await expect(read(paged("page"), { fetch })).rejects.toThrow("check http.pagination");
  });

  it("says which key to check when an answer holds no list", async () => {
    await expect(read(paged("none"), { fetch: async () => answer({ rows: [] }) })).rejects.toMatchObject({
      code: "app_error",
      message: expect.stringContaining("records_at"),
    });
    expect(await read(paged("none"), { fetch: async () => answer({ items: null }) })).toEqual({
      records: [],
      next: null,
    });
  });

  it("keeps to one parent where the route does not, and withholds the App's total", async () => {
    const line = shopResource("line", (parts) => {
      Object.assign(parts.line, {
        list: { query: { of: "{order}" }, filters: { of: {} } },
        http: { total_header: "X-Total" },
      });
      parts.line.operations = { list: { path: "/lines" } };
    });
    const { requests, fetch } = recording(() =>
      answer(
        [
          { id: 1, order_number: 8 },
          { id: 2, order_number: 7 },
        ],
        { "x-total": "2" },
      ),
    );
    expect(await read(line, { fetch, args: { filter: { of: "8" } } })).toEqual({
      records: [{ id: 2, order_number: 7 }],
      next: null,
    });
    expect(requests[0]?.query).toEqual([["of", "7"]]);
  });
});

describe("a next URL", () => {
  const following = (next: string) => {
    const app = recording(() => answer(app.requests.length === 1 ? { items: [{ number: 1 }], next } : { items: [] }));
    return app;
  };

  it.each([
    [`${BASE_URL}/stores/4/orders?p=2`, "/stores/4/orders"],
    ["?p=2", "/north/orders"],
    ["https://public.invalid/shop/api/north/orders?p=2", "/north/orders"],
  ])("of %s is asked for at %s under the base URL", async (next, path) => {
    const { requests, fetch } = following(next);
    await read(paged("next_url"), { fetch });
    expect(requests[1]).toMatchObject({ path, query: [["p", "2"]] });
  });

  it.each([
    "http://other.invalid/api/take?p=2",
    "//other.invalid/x",
    "/admin?p=2",
    `${BASE_URL}/../admin`,
    `${BASE_URL}2/x`,
  ])("of %s is not followed", async (next) => {
    const { requests, fetch } = following(next);
    await expect(read(paged("next_url"), { fetch })).rejects.toMatchObject({
      code: "app_error",
      message: expect.stringContaining("not followed"),
    });
    expect(requests).toHaveLength(1);
  });
});
