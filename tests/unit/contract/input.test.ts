import { describe, expect, it } from "vitest";
import { listQuery } from "@/lib/connectors/http/request";
import type { Resource } from "@/lib/contract/catalog";
import { checkOperationInput } from "@/lib/contract/records/input";
import type { Json, JsonObject } from "@/lib/platform/json";
import { object, operationOf, pathsOf, problemOf, shopResource, withDescriptor } from "./fixtures";

const order = shopResource("order");
const line = shopResource("line");

function check(resource: Resource, key: string, input: JsonObject, deferred?: string[]) {
  return checkOperationInput(resource, operationOf(resource, key), input, deferred);
}

function refused(...call: Parameters<typeof check>): string[] {
  const result = check(...call);
  return result.ok ? [] : pathsOf(result.issues);
}

function creating(create_input_schema: JsonObject): Resource {
  return shopResource("order", (parts) => withDescriptor(parts.order, { mutation: { create_input_schema } }));
}

describe("an operation's input", () => {
  it("has every fault listed, nested ones too", () => {
    expect(check(order, "create", { account: "7", address: { cty: "Oslo" }, tag_ids: [1, 1] })).toEqual({
      ok: false,
      issues: [
        { path: "/memo", message: "Missing. This field is required." },
        { path: "/account", message: 'Must be a whole number, not the string "7".' },
        { path: "/tag_ids", message: "Must not hold the same item twice." },
        { path: "/address/city", message: "Missing. This field is required." },
        { path: "/address/cty", message: 'Unknown field "cty". Did you mean "city"? Valid choices: city.' },
      ],
    });
  });

  it.each<[Resource, string, JsonObject, string]>([
    [order, "update", { card_token: "t" }, "/card_token"],
    [order, "update", { Card_Token: "t" }, "/Card_Token"],
    [order, "update", { "card_token[]": "t" }, "/card_token[]"],
    [order, "update", { buyer: { phone: "1" } }, "/buyer/phone"],
    [order, "update", { store: "south" }, "/store"],
    [order, "hold", { state: "open" }, "/state"],
    [line, "create", { order_number: 8 }, "/order_number"],
    [line, "create", { order: 8 }, "/order"],
    [line, "create", { ref: "mine" }, "/ref"],
    [order, "update", {}, ""],
    [order, "delete", { force: true }, "/force"],
    [order, "quote", {}, "/carrier"],
    [order, "quote", { carrier: ".." }, "/carrier"],
  ])("is refused even under an open schema (%#)", (resource, key, input, path) => {
    expect(refused(resource, key, input)).toEqual([path]);
  });

  it("is refused for a hidden field in the words used for an unknown one", () => {
    const [hidden, unknown] = ["card_token", "cart_token"].map((name) =>
      JSON.stringify(check(order, "create", { memo: "m", [name]: "t" })),
    );
    expect(hidden?.replaceAll("card", "cart")).toBe(unknown);
  });

  it("takes a large integer as a string, and changes no other value", () => {
    const input = {
      memo: "9007199254740993",
      account: "9007199254740993",
      tag_ids: [9007199254740992n, "9007199254740993"],
    };
    expect(check(order, "create", input)).toEqual({
      ok: true,
      value: { memo: "9007199254740993", account: 9007199254740993n, tag_ids: [9007199254740992n, 9007199254740993n] },
    });
  });

  it("passes over a value that is not known yet, but not over its neighbours or its name", () => {
    const later = { $step: 0, path: "/id" };
    expect(refused(order, "create", { memo: "", account: later }, ["/account"])).toEqual(["/memo"]);
    expect(
      refused(order, "create", { memo: later, card_token: later, x: later }, ["/memo", "/card_token", "/x"]),
    ).toEqual(["/card_token", "/x"]);
  });

  it("keeps inherited names as plain keys", () => {
    expect(refused(creating(object({}, { required: ["constructor"] })), "create", {})).toEqual(["/constructor"]);
    expect(refused(order, "create", JSON.parse('{"memo": "m", "__proto__": {}}'))).toEqual(["/__proto__"]);
  });

  it("is matched against each pattern without backtracking", () => {
    const resource = creating(
      object({ a: { pattern: "^(a+)+$" }, b: { pattern: "^b$" }, c: { type: "string", nullable: true } }),
    );
    expect(refused(resource, "create", { a: `${"a".repeat(5000)}!`, b: "b", c: null })).toEqual(["/a"]);
  });

  it("cannot keep a recursive schema busy", () => {
    const twice = { allOf: [object({ x: { $ref: "#" } }), object({ x: { $ref: "#" } })] };
    const deep = Array.from({ length: 60 }).reduce<JsonObject>((x) => ({ x }), {});
    expect(problemOf(() => check(creating(twice), "create", deep)).code).toBe("too_large");
  });
});

describe("a list's query", () => {
  it("holds the fixed parameters, unless a filter sets them", () => {
    expect(listQuery(order, {})).toEqual([["state", "any"]]);
    expect(listQuery(order, { filter: { state: "held" }, sort: "-memo", search: "a b" })).toEqual([
      ["state", "held"],
      ["by", "memo"],
      ["dir", "down"],
      ["q", "a b"],
    ]);
  });

  it.each<[string, Json, string]>([
    ["account", "9007199254740993", "account_id=9007199254740993"],
    ["account", [4], "account_id=4"],
    ["account", null, ""],
    ["paid", "false", "paid=false"],
    ["tags", "gift", "tags=gift"],
    ["tags", ["gift", 2], "tags=gift,2"],
    ["ids", "[1, 2]", "ids=1&ids=2"],
    ["ids", "3", "ids=3"],
  ])("reads the filter %s of %j by its plain meaning", (name, value, sent) => {
    expect(
      listQuery(order, { filter: { [name]: value } })
        .slice(1)
        .map((pair) => pair.join("="))
        .join("&"),
    ).toBe(sent);
  });

  it("refuses what is not declared, with the choices", () => {
    const filter = { stat: "open", state: "opn", card_token: "t", ids: [], constructor: "x" };
    const { issues } = problemOf(() => listQuery(order, { filter, sort: "card_token" }));
    expect(pathsOf(issues)).toEqual([
      "/filter/card_token",
      "/filter/constructor",
      "/filter/ids",
      "/filter/stat",
      "/filter/state",
      "/sort",
    ]);
    expect(issues[0]?.message).toBe(
      'Unknown filter "stat". Did you mean "state"? Valid choices: state, account, paid, tags, ids.',
    );
    expect(issues[1]?.message).toContain('Did you mean "open"?');
    expect(pathsOf(problemOf(() => listQuery(line, { search: "x" })).issues)).toEqual(["/search"]);
  });
});
