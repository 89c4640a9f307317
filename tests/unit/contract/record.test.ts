import { describe, expect, it } from "vitest";
import { errorMessage, unwrapRecord, unwrapResult } from "@/lib/connectors/http/answer";
import { recordLabel, recordUrl } from "@/lib/contract/records/label";
import { belongsToParent, checkFields, listedRecord, pickFields, visibleRecord } from "@/lib/contract/records/record";
import type { DeclaredHttp } from "@/lib/contract/schema/contract";
import type { Json } from "@/lib/platform/json";
import { answer, operationOf, pathsOf, problemOf, shopResource, target, withDescriptor } from "./fixtures";

const order = shopResource("order");
const talking = (http: DeclaredHttp) => shopResource("order", (parts) => Object.assign(parts.order, { http }));

const raw = {
  number: 7,
  memo: "Rush",
  extra: 1,
  tags: [{ id: 4 }],
  card_token: "t",
  buyer: { name: "Ada", phone: "1" },
  earlier: [{ card_token: "u" }],
};

describe("a record", () => {
  it("is whole in detail, but for what is hidden at any depth", () => {
    expect(visibleRecord(order, raw)).toEqual({
      number: 7,
      memo: "Rush",
      extra: 1,
      tags: [{ id: 4 }],
      tag_ids: [4],
      buyer: { name: "Ada" },
      earlier: [{}],
    });
  });

  it("has only its declared fields in a list, or under declared_only", () => {
    const declared = { number: 7, memo: "Rush", tag_ids: [4] };
    expect(listedRecord(order, raw)).toEqual(declared);
    expect(visibleRecord(talking({ declared_only: true }), raw)).toEqual(declared);
  });

  it("keeps its id, declared or not", () => {
    expect(listedRecord(shopResource("line"), { id: 3, sku: "A", cost: 1 })).toEqual({ id: 3, sku: "A" });
    expect(pickFields(order, listedRecord(order, raw), ["tag_ids"])).toEqual({ number: 7, tag_ids: [4] });
  });

  it("drops the hidden fields of a record that it references and embeds", () => {
    const line = shopResource("line", (parts) =>
      withDescriptor(parts.line, { fields: { in: { references: "order" } } }),
    );
    expect(visibleRecord(line, { id: 1, in: { number: 7, card_token: "t" } })).toEqual({ id: 1, in: { number: 7 } });
  });

  it("keeps __proto__ as a plain key", () => {
    const record = visibleRecord(order, JSON.parse('{"__proto__": {"memo": "x", "card_token": "t"}}'));
    expect(JSON.stringify(record)).toBe('{"__proto__":{"memo":"x"}}');
  });

  it.each(["list", "detail"] as const)("refuses hidden and unknown fields alike in %s", (view) => {
    const { issues } = problemOf(() => checkFields(order, ["memo", "card_token", "cart_token"], view));
    expect(pathsOf(issues)).toEqual(["/fields/1", "/fields/2"]);
    expect(issues[0]?.message.replace("card", "cart")).toBe(issues[1]?.message);
  });

  it("has a label, and a link only to the web", () => {
    expect(recordLabel(order, raw)).toBe("Rush");
    expect(recordUrl(order, { link: "https://shop.example/7" })).toBe("https://shop.example/7");
    expect(recordUrl(order, { link: "javascript:alert(1)" })).toBeNull();
  });

  it.each<[string, Json, string, boolean]>([
    ["{order}", 7, "7", true],
    ["{order}", 70, "7", false],
    ["{order}", null, "null", false],
    ["{order}", 7, "*", false],
    ["*/orders/{order}", "https://shop.example/orders/7", "7", true],
    ["*/orders/{order}", "https://shop.example/orders/17", "7", false],
    ["*/orders/{order}/*", "/orders/7/lines/1", "7", true],
    ["{order}*{order}", "7", "7", false],
  ])("under the pattern %s, with %j, belongs to %s: %s", (pattern, value, parent, belongs) => {
    const line = shopResource("line", (parts) => Object.assign(parts.line, { parent_match: { of: pattern } }));
    expect(belongsToParent(line, { of: value }, target("1", { order: parent }))).toBe(belongs);
  });
});

describe("an answer", () => {
  const wrapped = talking({ record_at: "/order", error_at: "/fault" });

  it("holds a record at record_at, or none", () => {
    const update = operationOf(wrapped, "update");
    expect(unwrapRecord(wrapped, update, answer({ order: raw }))).toEqual(raw);
    const bodies: Json[] = [null, "OK", { ok: true }, { order: { queued: true } }];
    for (const body of bodies) expect(unwrapRecord(wrapped, update, answer(body))).toBeNull();
  });

  it("is flattened from JSON:API", () => {
    const resource = talking({ format: "jsonapi" });
    const relationships = {
      buyer: { data: { type: "people", id: "3" } },
      tags: { data: [{ type: "tags", id: "4" }] },
      lines: { links: {} },
    };
    const body = { data: { type: "orders", id: "1", attributes: { memo: "Rush" }, relationships } };
    expect(unwrapRecord(resource, operationOf(resource, "detail"), answer(body))).toEqual({
      id: "1",
      memo: "Rush",
      buyer: "3",
      tags: ["4"],
    });
  });

  it("gives an action's or a tool's result without hidden fields", () => {
    const tool = shopResource("tool");
    expect(
      unwrapResult(wrapped, operationOf(wrapped, "quote"), answer({ order: { price: 3, card_token: "t" } })),
    ).toEqual({ price: 3 });
    expect(
      unwrapResult(tool, operationOf(tool, "takings"), answer({ top: [{ buyer: { phone: "1" }, card_token: "t" }] })),
    ).toEqual({ top: [{ buyer: {} }] });
  });

  it("holds records within an action's result to declared_only", () => {
    const resource = talking({ declared_only: true });
    expect(
      unwrapResult(resource, operationOf(resource, "quote"), answer({ price: 3, like: [{ number: 8, extra: 1 }] })),
    ).toEqual({ price: 3, like: [{ number: 8 }] });
  });

  it.each<[Json, string]>([
    [{ fault: ["Too late", "Too large"], message: "Failed" }, "Too late; Too large"],
    [{ error: { message: "No stock" } }, "No stock"],
    [{ errors: [{ field: "memo", message: "is blank" }] }, "memo: is blank"],
    [{ errors: { memo: ["is blank"], card_token: ["t is bad"] } }, '{"memo":["is blank"]}'],
    ["No stock\n", "No stock"],
    ["<!DOCTYPE html><p>Oops", ""],
    [null, ""],
    ["x".repeat(2000), `${"x".repeat(999)}…`],
  ])("gives the App's own words about an error (%#)", (body, words) => {
    expect(errorMessage(wrapped, operationOf(wrapped, "update"), answer(body))).toBe(words);
  });
});
