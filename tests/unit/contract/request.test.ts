import { describe, expect, it } from "vitest";
import { buildProbe, findMarked } from "@/lib/connectors/http/probe";
import { buildRequest } from "@/lib/connectors/http/request";
import { checkOperationInput } from "@/lib/contract/records/input";
import { writtenValues } from "@/lib/contract/records/written-values";
import type { DeclaredHttp } from "@/lib/contract/schema/contract";
import type { JsonObject } from "@/lib/platform/json";
import { answer, ORDER, object, operationOf, problemOf, shopResource, target, withDescriptor } from "./fixtures";

const order = shopResource("order");
const line = shopResource("line");

describe("a request", () => {
  it.each<[DeclaredHttp, string, string]>([
    [{}, "application/json", '{"account":9007199254740993,"tag_ids":[1,2]}'],
    [{ body_at: "/order" }, "application/json", '{"order":{"account":9007199254740993,"tag_ids":[1,2]}}'],
    [{ format: "form" }, "application/x-www-form-urlencoded", "account=9007199254740993&tag_ids=1&tag_ids=2"],
    [
      { format: "form", array_params: "comma" },
      "application/x-www-form-urlencoded",
      "account=9007199254740993&tag_ids=1%2C2",
    ],
    [
      { format: "form", body_at: "/o", array_params: "brackets" },
      "application/x-www-form-urlencoded",
      "o%5Baccount%5D=9007199254740993&o%5Btag_ids%5D%5B%5D=1&o%5Btag_ids%5D%5B%5D=2",
    ],
    [
      { format: "jsonapi", jsonapi_type: "orders" },
      "application/vnd.api+json",
      '{"data":{"type":"orders","id":"7","attributes":{"account":9007199254740993},"relationships":{"tag_ids":{"data":[{"type":"tags","id":"1"},{"type":"tags","id":"2"}]}}}}',
    ],
  ])("is written as %j says", (http, contentType, text) => {
    const resource = shopResource("order", (parts) => {
      parts.order.http = http;
      withDescriptor(parts.order, { fields: { tag_ids: { relationship: "tags" } } });
    });
    const input = { account: 9007199254740993n, tag_ids: [1, 2] };
    expect(buildRequest(resource, operationOf(resource, "update"), target("7"), { input })).toEqual({
      method: "PATCH",
      path: "/north/orders/7",
      query: [],
      body: { contentType, text },
    });
  });

  it("has no body for a delete", () => {
    expect(buildRequest(order, operationOf(order, "delete"), target("7")).body).toBeNull();
  });

  it("carries an action's fixed body, and writes what the action sets", () => {
    const hold = operationOf(order, "hold");
    expect(buildRequest(order, hold, target("7"), { input: { why: "fraud" } }).body?.text).toBe(
      '{"why":"fraud","state":"held"}',
    );
    expect(writtenValues(order, hold, { why: "fraud" }, null)).toEqual({ state: "held", memo: "fraud" });
    expect(writtenValues(order, hold, {}, null)).toEqual({ state: "held" });
    expect(writtenValues(order, operationOf(order, "ship"), {}, null)).toEqual({});
  });

  it("puts a GET's declared input in the path and the query, and sends no other", () => {
    const input = { carrier: "a/b", zones: [1, 2], sudo: "root" };
    expect(buildRequest(order, operationOf(order, "quote"), target("7"), { input })).toEqual({
      method: "GET",
      path: "/north/orders/7/quotes/a%2Fb",
      query: [
        ["zones", "1"],
        ["zones", "2"],
      ],
      body: null,
    });
  });

  it("names the parent in the body of a create whose route does not, with the marker", () => {
    const request = buildRequest(line, operationOf(line, "create"), target(null, { order: "7" }), {
      input: { sku: "A" },
      marker: "m1",
    });
    expect([request.path, request.body?.text]).toEqual(["/north/lines", '{"sku":"A","ref":"m1","order_number":7}']);
  });
});

describe("a replacing update", () => {
  const resource = shopResource("order", (parts) => {
    parts.order.operations = { update: { method: "PUT", path: ORDER, replaces: true } };
    withDescriptor(parts.order, {
      mutation: {
        update_input_schema: object({ memo: {}, account: {}, tag_ids: {} }, { required: ["memo", "account"] }),
      },
    });
  });
  const update = operationOf(resource, "update");
  const input = { memo: "new" };

  it("lays the input over the writable fields of the record", () => {
    const current = { number: 7, memo: "old", account: null, tags: [{ id: 4 }], card_token: "t" };
    expect(checkOperationInput(resource, update, input).ok).toBe(true);
    expect(buildRequest(resource, update, target("7"), { input, current }).body?.text).toBe(
      '{"account":null,"tag_ids":[4],"memo":"new"}',
    );
    expect(writtenValues(resource, update, input, current)).toEqual({ account: null, tag_ids: [4], memo: "new" });
  });

  it("is refused rather than clear a field, or a hidden part of one", () => {
    const records: JsonObject[] = [{ tags: [] }, { tags: [], account: { card_token: "t" } }];
    for (const current of records) {
      const problem = problemOf(() => buildRequest(resource, update, target("7"), { input, current }));
      expect([problem.code, problem.message]).toEqual([
        "unsupported_operation",
        expect.stringContaining("account cannot be read"),
      ]);
    }
  });
});

describe("a probe", () => {
  const create = operationOf(line, "create");

  it("asks for the marker", () => {
    expect(buildProbe(line, create, target(null, { order: "7" }), "m1")).toEqual({
      request: { method: "GET", path: "/north/lines", query: [["ref", "m1"]], body: null },
      conclusive: true,
      settleSeconds: 5,
    });
    expect(buildProbe(order, operationOf(order, "create"), target(), "m1")).toBeNull();
  });

  it("counts only a record that carries the marker", () => {
    const records: JsonObject[] = [{ id: 1 }, { id: 2, ref: "m10" }, { id: 3, ref: "m1" }];
    expect(findMarked(line, create, answer(records), "m1")).toEqual({ id: 3, ref: "m1" });
    expect(findMarked(line, create, answer(records), "m2")).toBeNull();
  });

  it("does not take an answer of the wrong shape for a verdict", () => {
    expect(problemOf(() => findMarked(line, create, answer({ ref: "m1", found: [] }), "m1")).code).toBe("app_error");
  });
});
