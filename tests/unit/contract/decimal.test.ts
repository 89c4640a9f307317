import fc from "fast-check";
import { expect, test } from "vitest";
import { add, decimalOf, decimalToJson, ZERO } from "@/lib/contract/records/decimal";

const sum = (...values) => decimalToJson(values.map(decimalOf).reduce(add, ZERO));

test("a sum is a number where one is exact, and otherwise its digits", () => {
  expect([sum(0.1, 0.2), sum("-1.50", 1), sum(1e-7, "1E-7"), sum(".5", "+2."), sum()]).toEqual([
    0.3, -0.5, 2e-7, 2.5, 0,
  ]);
  expect([sum(2n ** 53n, 1), sum(1e21, 0.5)]).toEqual(["9007199254740993", "1000000000000000000000.5"]);
  expect(["", ".", "1,5", "1e9999", "0x10", true, {}].map(decimalOf)).toEqual(Array(7).fill(null));
});

test("amounts add up as their cents do", () => {
  const addUp = fc.property(fc.array(fc.integer()), (cents) => {
    expect(sum(...cents.map((each) => each / 100))).toBe(cents.reduce((a, b) => a + b, 0) / 100);
  });
  fc.assert(addUp, { seed: 1 });
});
