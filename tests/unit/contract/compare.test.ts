import { expect, test } from "vitest";
import { comparisonFor, isSame } from "@/lib/contract/records/compare";
import { COMPARISONS } from "@/lib/contract/schema/field";
import type { Json } from "@/lib/platform/json";

test.for<[Json | undefined, Json | undefined, string[]]>([
  ["a", "a", []],
  [null, [], []],
  ["150", "150.00", ["number"]],
  [150, "150.00", ["number"]],
  [1e21, "1000000000000000000000", ["number"]],
  ["-0.0", 0, ["number"]],
  [5, "5", ["text"]],
  [true, "true", ["text"]],
  ["Ada", "ADA", ["ignore_case"]],
  [" a\n", "a", ["trim"]],
  ["a\r\nb", "a\nb", ["line_ends"]],
  ["#00FF00", "00ff00", ["color"]],
  ["#0f0", "00ff00", ["color"]],
  ["2030-01-31", "2030-01-31T00:00:00.000+02:00", ["date"]],
  ["", null, ["empty"]],
  ["", undefined, ["empty"]],
  [null, undefined, ["empty"]],
  [{ id: 1, note: "" }, { id: 1 }, ["empty"]],
  [[1, 2], ["1", "2"], ["text"]],
  ["A\r\nb ", "a\nb", ["line_ends", "trim", "ignore_case"]],
])("the shortest comparison for %j and %j is %j", ([a, b, ways]) => {
  expect([comparisonFor(a, b), comparisonFor(b, a)]).toEqual([ways, ways]);
});

test.for<[Json, Json]>([
  ["150", "15"],
  ["150", "-150"],
  ["150", "115500"],
  ["0.1", "0.10000000000000000001"],
  ["9007199254740993", 9007199254740992n],
  ["007", "7"],
  ["", 0],
  [null, false],
  [null, "null"],
  ["a b", "ab"],
  ["a\n\nb", "a\r\nb"],
  ["#00ff00", "#00ff01"],
  ["2030-01-31", "2030-01-31T00:00:01Z"],
  ["2030-01-31T00:00:00Z", "2030-01-31T00:00:00+02:00"],
  [
    [1, 2],
    [2, 1],
  ],
  [[""], []],
  [{ id: 1 }, { id: 1, name: "a" }],
])("no comparison hides the difference between two values (%#)", ([a, b]) => {
  expect(comparisonFor(a, b)).toBeNull();
  expect(isSame({ compare: [...COMPARISONS] }, a, b)).toBe(false);
});

test("the items of an unordered list are compared in the field's way", () => {
  const field = { unordered: true, compare: "number" } as const;
  expect(isSame(field, [10, "9.0", 9], ["9", "9.00", "10.0"])).toBe(true);
  expect(isSame(field, [10, 10, 9], ["9", "9", "10"])).toBe(false);
});
