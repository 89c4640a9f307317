import { expect, test } from "vitest";
import { compareRevisions } from "@/lib/contract/schema/compare-revisions";

const contract = (...resources) => ({ contract: 1, key: "shop", name: "Shop", resources });
const [item, order] = [{ key: "item", parent: "order" }, { key: "order" }];

test("entries of a list are matched by key, so that a new one shifts no other", () => {
  const after = contract({ key: "box" }, { key: "item", ignore_case: true }, order);
  expect(compareRevisions(contract(item, order), after)).toEqual([
    { path: ["resources", "box"], after: { key: "box" } },
    { path: ["resources", "item", "ignore_case"], after: true },
    { path: ["resources", "item", "parent"], before: "order" },
  ]);
});

test("the order of entries is a difference, and the order of keys is none", () => {
  expect(compareRevisions(contract(item), contract({ parent: "order", key: "item" }))).toEqual([]);
  expect(compareRevisions(contract(item, order), contract(order, item))).toEqual([
    { path: ["resources", "(order)"], before: ["item", "order"], after: ["order", "item"] },
  ]);
});
