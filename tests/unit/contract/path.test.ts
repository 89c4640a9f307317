import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { buildRequest } from "@/lib/connectors/http/request";
import { parentTarget, recordId, recordKey, resolveParent } from "@/lib/contract/records/target";
import { Problem } from "@/lib/platform/errors";
import { compiled, operationOf, pathsOf, problemOf, resourceOf, shopResource, target } from "./fixtures";

const order = shopResource("order");
const line = shopResource("line");

const common = { model: { name: "M" }, permissions: { read: "wiki.read" } };
const wiki = compiled({
  contract: 1,
  key: "wiki",
  name: "Wiki",
  resources: [
    { ...common, key: "space", operations: { detail: { path: "/spaces/{team:team.slug}/{slug}" } } },
    {
      ...common,
      key: "page",
      parent: "space",
      operations: { detail: { path: "/spaces/{team}/{slug}/pages/{page}.json" } },
    },
  ],
});
const [space, page] = [resourceOf(wiki, "space"), resourceOf(wiki, "page")];

const pagePath = (id: string, team = "t"): string =>
  buildRequest(page, operationOf(page, "detail"), target(id, { team, slug: "s" })).path;

describe("a path", () => {
  it("holds any value as exactly one segment, or the value is refused", () => {
    const awkward = fc.constantFrom(
      ".",
      "..",
      "/",
      "\\",
      "%2e",
      "%",
      "?",
      "#",
      "{slug}",
      "$&",
      " ",
      "\n",
      "é",
      "😀",
      "\ud800",
      "a",
    );
    const value = fc.oneof(fc.string({ unit: awkward, maxLength: 4 }), fc.string({ unit: "binary" }));
    const property = fc.property(value, value, (id, team) => {
      let url: URL;
      try {
        url = new URL(pagePath(id, team), "http://app.invalid");
      } catch (error) {
        const isBad = (text: string) =>
          text === "" || /\p{Surrogate}/u.test(text) || text.split(/[/\\]/).some((part) => /^\.\.?$/.test(part));
        return error instanceof Problem && error.code === "invalid_input" && (isBad(id) || isBad(team));
      }
      expect(url.search + url.hash).toBe("");
      expect(url.pathname.split("/").map(decodeURIComponent)).toEqual(["", "spaces", team, "s", "pages", `${id}.json`]);
      return true;
    });
    fc.assert(property, { seed: 11, numRuns: 500 });
  });

  it.each(["", ".", "..", "a/../b"])("never holds %j, even before a suffix", (id) => {
    expect(pathsOf(problemOf(() => pagePath(id)).issues)).toEqual(["/id"]);
  });

  it("takes its context from the Connection alone", () => {
    const detail = operationOf(order, "detail");
    expect(buildRequest(order, detail, target("a/b", { store: "south" })).path).toBe("/north/orders/a%2Fb");
    expect(buildRequest(order, detail, { ...target("7"), context: { store: "east" } }).path).toBe("/east/orders/7");
    expect(
      problemOf(() => buildRequest(order, detail, { ...target("7"), context: { store: { code: "" } } })).code,
    ).toBe("forbidden");
  });
});

describe("an id", () => {
  it("comes from the fields that the route names", () => {
    expect(recordId(order, { id: 1, number: 9007199254740993n })).toBe("9007199254740993");
    expect(recordId(order, { id: 1 })).toBeNull();
    expect(recordId(page, { id: 3 })).toBe("3");
    expect(recordId(space, { id: 1, slug: "docs", team: { slug: "ops" } })).toBe("ops/docs");
  });

  it("fills several parameters, and must have a part for each", () => {
    const detail = operationOf(space, "detail");
    expect(buildRequest(space, detail, target("ops/docs")).path).toBe("/spaces/ops/docs");
    expect(problemOf(() => buildRequest(space, detail, target("docs"))).message).toContain("{team}/{slug}");
  });
});

describe("a parent", () => {
  const list = operationOf(line, "list");

  it("is given by the caller or fixed by the Connection", () => {
    expect(resolveParent(list, { order: "7" }, { other: "x" })).toEqual({ order: "7" });
    expect(resolveParent(list, {}, { order: "8" })).toEqual({ order: "8" });
    expect(resolveParent(list, { order: "8" }, { order: "8" })).toEqual({ order: "8" });
  });

  it("is refused when it is missing, unknown, or differs from the fixed one", () => {
    expect(pathsOf(problemOf(() => resolveParent(list, { store: "south" }, {})).issues)).toEqual([
      "/parent/order",
      "/parent/store",
    ]);
    expect(pathsOf(problemOf(() => resolveParent(list, { order: "7" }, { order: "8" })).issues)).toEqual([
      "/parent/order",
    ]);
  });

  it("has the same key as when it is called itself", () => {
    const parent = parentTarget(page, target("3", { team: "ops", slug: "docs" }));
    expect(parent).toEqual(target("ops/docs"));
    expect(parent && recordKey(space, parent)).toBe(recordKey(space, target("ops/docs")));
    expect(recordKey(line, target("1", { order: "7" }))).not.toBe(recordKey(line, target("1", { order: "8" })));
    expect(parentTarget(space, target("ops/docs"))).toBeNull();
  });
});
