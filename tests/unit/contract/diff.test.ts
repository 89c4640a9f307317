import { describe, expect, it } from "vitest";
import { diffWrite, findDrift, findMismatches, readableFields, takeBaseline } from "@/lib/contract/records/diff";
import { readField, sameValue } from "@/lib/contract/records/fields";
import type { Json, JsonObject } from "@/lib/platform/json";
import { operationOf, shopResource, withDescriptor } from "./fixtures";

const order = shopResource("order");
const current = {
  number: 7,
  memo: "old",
  state: "open",
  tags: [{ id: 1 }, { id: 2 }],
  touched_at: "9:00",
  card_token: "t",
};

const diff = (key: string, input: JsonObject) => diffWrite(order, operationOf(order, key), input, current);
const baseline = (key: string, input: JsonObject) => takeBaseline(order, operationOf(order, key), input, current);

describe("a diff", () => {
  it("shows a create from nothing", () => {
    expect(diff("create", { memo: "new" })).toEqual([{ field: "memo", before: null, after: "new" }]);
  });

  it("shows an update's before-values where they can be read", () => {
    expect(diff("update", { tag_ids: [3], pin: "1234", account: 5 })).toStrictEqual([
      { field: "tag_ids", before: [1, 2], after: [3] },
      { field: "pin", after: "1234" },
      { field: "account", after: 5 },
    ]);
  });

  it("shows what an action sets", () => {
    expect(diff("hold", {})).toEqual([{ field: "state", before: "open", after: "held" }]);
    expect(diff("ship", {})).toEqual([]);
  });

  it("shows what a delete removes, but nothing hidden or volatile", () => {
    expect(diff("delete", {}).map(({ field }) => field)).toEqual(["number", "memo", "state", "tags", "tag_ids"]);
  });

  it("reads no undeclared field under declared_only", () => {
    const limited = shopResource("order", (parts) => Object.assign(parts.order, { http: { declared_only: true } }));
    expect(readField(limited, { extra: 1 }, "extra")).toBeUndefined();
    expect(readField(order, { extra: 1 }, "extra")).toBe(1);
    expect(readField(order, current, "card_token")).toBeUndefined();
  });
});

describe("the stale check", () => {
  it("compares only the written fields where it can read them", () => {
    const approved = baseline("update", { tag_ids: [3], pin: "1234" });
    expect(approved).toEqual({ tag_ids: [1, 2] });
    expect(findDrift(order, approved, { ...current, memo: "other", tags: [{ id: 2 }, { id: 1 }] })).toEqual([]);
    expect(findDrift(order, approved, { ...current, tags: [] })).toEqual([
      { field: "tag_ids", before: [1, 2], after: [] },
    ]);
  });

  it("compares nothing for a write_only field", () => {
    expect(baseline("update", { pin: "1234" })).toEqual({});
  });

  it.each<[string, JsonObject]>([
    ["delete", {}],
    ["ship", {}],
    ["update", { account: 5 }],
  ])("compares the whole record for %s of %j", (key, input) => {
    const approved = baseline(key, input);
    expect(approved).not.toHaveProperty("card_token");
    expect(findDrift(order, approved, { ...current, touched_at: "9:05", card_token: "u" })).toEqual([]);
    expect(findDrift(order, approved, { ...current, memo: "other", account: 1 })).toEqual([
      { field: "memo", before: "old", after: "other" },
      { field: "account", before: null, after: 1 },
    ]);
  });

  it("passes over a volatile place within another field", () => {
    const resource = shopResource("order", (parts) =>
      withDescriptor(parts.order, { fields: { views: { volatile: true, read_at: "/stats/views" } } }),
    );
    const approved = takeBaseline(resource, operationOf(resource, "delete"), {}, { stats: { views: 1, owner: "a" } });
    expect(findDrift(resource, approved, { stats: { views: 2, owner: "a" } })).toEqual([]);
    expect(findDrift(resource, approved, { stats: { views: 2, owner: "b" } })).toHaveLength(1);
  });

  it.each<[string, Json, Json, boolean]>([
    ["tag_ids", [1, 2], [2, 1], true],
    ["tag_ids", [1, 1, 2], [1, 2, 2], false],
    ["tag_ids", null, [], true],
    ["other", [1, 2], [2, 1], false],
    ["other", { a: 1, b: 2 }, { b: 2, a: 1 }, true],
    ["memo", null, "", false],
    ["account", 7, "7", false],
    ["account", 9007199254740993n, 9007199254740992n, false],
    ["due_at", "2030-01-01T09:00:00+01:00", "2030-01-01T08:00:00.000Z", true],
    ["due_at", "2030-01-01T08:00:00.000001Z", "2030-01-01T08:00:00.000002Z", false],
    ["memo", "2030-01-01T09:00:00+01:00", "2030-01-01T08:00:00Z", false],
  ])("takes two values of %s for the same or not (%#)", (field, a, b, same) => {
    expect(sameValue(order, field, a, b)).toBe(same);
  });
});

describe("reading back", () => {
  it("reports what the App dropped, and passes over what cannot be read", () => {
    const written = { memo: "old", tag_ids: [1, 2, 99], pin: "1234", account: 5 };
    expect(findMismatches(order, written, current)).toEqual([
      { field: "tag_ids", expected: [1, 2, 99], actual: [1, 2] },
    ]);
    expect(readableFields(order, written, current)).toEqual(["memo", "tag_ids"]);
  });
});
