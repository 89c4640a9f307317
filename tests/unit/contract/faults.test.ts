import { describe, expect, it } from "vitest";
import type { DeclaredAction, DeclaredResource } from "@/lib/contract/schema/contract";
import type { JsonObject } from "@/lib/platform/json";
import { type Edit, faultsOf, ORDER, ORDERS, object, pathsOf, shop, withDescriptor } from "./fixtures";

const post = { key: "act", permission: "shop.act", method: "POST", path: `${ORDER}/act` } as const;
const ACTION = "/resources/0/descriptor/actions/0";

const withAction =
  (change: Partial<DeclaredAction>): Edit =>
  ({ order }) =>
    withDescriptor(order, { actions: [{ ...post, ...change }] });
const withOperations =
  (operations: DeclaredResource["operations"]): Edit =>
  ({ order }) =>
    Object.assign(order, { operations });
const onApp =
  (change: object): Edit =>
  ({ contract }) =>
    Object.assign(contract, change);

describe("a faulty Contract", () => {
  it.each<[string, string, Edit]>([
    ["/resources/2/key", "used twice", ({ contract, line }) => contract.resources?.push({ ...line })],
    ["/resources/1/key", "reserved", ({ line }) => Object.assign(line, { key: "tool" })],
    ["/resources/1/parent", 'Did you mean "order"', ({ line }) => Object.assign(line, { parent: "ordr" })],
    ["/resources/1/parent", "its own ancestor", ({ line }) => Object.assign(line, { parent: "line" })],
    [
      "/resources/1/parent_match/sku",
      "Nothing fills {ordr}",
      ({ line }) => Object.assign(line.parent_match ?? {}, { sku: "{ordr}" }),
    ],
    [
      "/resources/0/descriptor/fields/memo/references",
      "Unknown Resource",
      ({ order }) => withDescriptor(order, { fields: { memo: { references: "x" } } }),
    ],
    [
      "/resources/0/descriptor/fields/number/hidden",
      "agents see ids",
      ({ order }) => withDescriptor(order, { fields: { number: { hidden: true } } }),
    ],
    [
      "/resources/0/descriptor/display_field",
      'Did you mean "memo"',
      ({ order }) => withDescriptor(order, { display_field: "mmo" }),
    ],
    ["/navigation/permission", 'Start it with "shop."', onApp({ navigation: { permission: "shopping.menu" } })],
    ["/http/pagination/cursor_at", "Missing", onApp({ http: { pagination: { style: "cursor" } } })],
    ["/tools/0/path", "route of order.create", onApp({ tools: [{ ...post, path: `${ORDERS}/` }] })],
    [
      "/guides/0/steps/0/work_action",
      'Did you mean "order.ship"',
      onApp({ guides: [{ key: "g", title: "G", steps: [{ text: "", work_action: "ship" }] }] }),
    ],
    [
      "/resources/0/operations/delete/effect",
      "cannot be read-only",
      withOperations({ delete: { effect: "read-only" } }),
    ],
    ["/resources/0/operations/create/effect", "Add idempotency", withOperations({ create: { effect: "idempotent" } })],
    [
      "/resources/0/operations/create/effect",
      "marker_field and probe",
      withOperations({ create: { effect: "reconcilable" } }),
    ],
    [
      "/resources/0/operations/create/probe/conclusive",
      "{marker}",
      withOperations({ create: { marker_field: "ref", probe: { path: ORDERS, conclusive: true } } }),
    ],
    ["/resources/0/operations/list/method", "Use GET", withOperations({ list: { method: "DELETE", path: ORDERS } })],
    [`${ACTION}/key`, "standard operation", withAction({ key: "update" })],
    [`${ACTION}/permission`, 'Start it with "shop."', withAction({ permission: "approvals.decide" })],
    [`${ACTION}/permission`, "no *", withAction({ permission: "shop.*" })],
    [`${ACTION}/effect`, "or sets", withAction({ effect: "reconcilable" })],
    [`${ACTION}/effect`, "skip approval", withAction({ effect: "read-only", method: "DELETE" })],
    [`${ACTION}/effect`, "route of order.create", withAction({ effect: "read-only", path: ORDERS })],
    [`${ACTION}/path`, "Nothing fills {what}", withAction({ path: `${ORDER}/{what}` })],
    [`${ACTION}/sets/memo`, 'no "why"', withAction({ sets: { memo: "{input.why}" } })],
  ])("is refused at %s: %s", (path, message, edit) => {
    expect(faultsOf(shop(edit))).toEqual([{ path, message: expect.stringContaining(message) }]);
  });

  it.each(["//host/a", "http://host/a", "/a/../b", "/a/%2E%2e", "/a?b=1", "/a/{b", "a"])(
    "may not have the path %s",
    (path) => {
      expect(pathsOf(faultsOf(shop(withAction({ path }))))).toEqual([`${ACTION}/path`]);
    },
  );

  it("may not take one of the gateway's prefixes as its key", () => {
    expect(pathsOf(faultsOf({ contract: 1, key: "approvals", name: "A" }))).toEqual(["/key"]);
  });

  it("has its faults of every kind listed at once, each at its place in the document", () => {
    const contract = shop(({ order, line }) => {
      Object.assign(order, { colour: "red" });
      withDescriptor(order, { actions: [{ key: "half" } as DeclaredAction, { ...post, permission: "crm.act" }] });
      withDescriptor(line, { fields: { sku: { references: "product" } } });
    });
    expect(pathsOf(faultsOf({ ...contract, name: 7, resources: ["nonsense", ...(contract.resources ?? [])] }))).toEqual(
      [
        "/name",
        "/resources/0",
        "/resources/1/colour",
        "/resources/1/descriptor/actions/0/method",
        "/resources/1/descriptor/actions/0/path",
        "/resources/1/descriptor/actions/0/permission",
        "/resources/1/descriptor/actions/1/permission",
      ],
    );
    expect(pathsOf(faultsOf(contract))).toContain("/resources/1/descriptor/fields/sku/references");
  });

  it.each([null, [], "text", {}])("is refused, not thrown at, when it is %j", (document) => {
    expect(faultsOf(document)).not.toEqual([]);
  });

  it("is refused when it holds itself", () => {
    const document: Record<string, unknown> = {};
    document.http = document;
    expect(faultsOf(document)).toEqual([{ path: "", message: expect.stringContaining("deeper than 128") }]);
  });

  it("nests 8 deep and no deeper", () => {
    const chain = (length: number) =>
      Array.from({ length }, (_, at) => ({ key: `r${at}`, ...(at > 0 && { parent: `r${at - 1}` }) }));
    expect(faultsOf({ contract: 1, key: "a", name: "A", resources: chain(8) })).toEqual([]);
    expect(pathsOf(faultsOf({ contract: 1, key: "a", name: "A", resources: chain(9) }))).toEqual([
      "/resources/8/parent",
    ]);
  });

  it("has at most 5,000 operations", () => {
    const tools = Array.from({ length: 5001 }, (_, at) => ({ ...post, key: `t${at}`, path: `/t${at}` }));
    expect(faultsOf({ contract: 1, key: "shop", name: "A", tools })).toEqual([
      { path: "/resources", message: expect.stringContaining("5001 operations") },
    ]);
  });
});

describe("a JSON Schema in a Contract", () => {
  const doubling = Object.fromEntries<JsonObject>(
    Array.from({ length: 40 }, (_, at) => [
      `d${at}`,
      at === 39 ? object({}) : { allOf: [{ $ref: `#/$defs/d${at + 1}` }, { $ref: `#/$defs/d${at + 1}` }] },
    ]),
  );

  it.each<[string, string, JsonObject]>([
    ["/properties/a/$ref", "Nothing is fetched", object({ a: { $ref: "https://schemas.invalid/a.json" } })],
    ["/$ref", "names no schema", { $ref: "#/$defs/gone" }],
    ["/$ref", "names no schema", { $ref: "#/default", default: { pattern: "(?=a)" } }],
    ["/$ref", "without end", { $ref: "#" }],
    ["/$ref", "without end", { $ref: "#/$defs/d0", $defs: doubling }],
    ["/properties/a/pattern", "RE2", object({ a: { pattern: "^(?!x)" } })],
    ["/patternProperties/(a)\\1", "RE2", { patternProperties: { "(a)\\1": {} } }],
    ["/properties/a/type", 'Did you mean "string"', object({ a: { type: "strng" } })],
    ["/type", "An input is an object", { type: "array" }],
  ])("is refused at %s: %s", (path, message, input_schema) => {
    expect(faultsOf(shop(withAction({ input_schema })))).toEqual([
      { path: `${ACTION}/input_schema${path}`, message: expect.stringContaining(message) },
    ]);
  });

  it("may refer to itself for a member, and have properties named like keywords", () => {
    const input_schema = object({
      children: { type: "array", items: { $ref: "#" } },
      $ref: { type: "string" },
      pattern: {},
    });
    expect(faultsOf(shop(withAction({ input_schema })))).toEqual([]);
  });
});
