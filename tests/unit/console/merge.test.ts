import { expect, test } from "vitest";
import { merge, uncombinedIn } from "@/components/forms/merge";

const named = (...items: string[]) => items.map(([name, value]) => ({ name, value }));

test.for([
  ["different keys", { a: 1, b: 1 }, { a: 2, b: 1 }, { a: 1, b: 2, c: 3 }, { a: 2, b: 2, c: 3 }],
  ["the same value", { a: 1 }, { a: 2 }, { a: 3 }, { a: 2 }],
  ["a role taken away, and another given", ["owner"], ["owner", "writer"], [], ["writer"]],
  ["both add, and theirs comes first", ["a"], ["a", "mine"], ["a", "theirs"], ["a", "theirs", "mine"]],
  ["both add the same", [], ["a"], ["a"], ["a"]],
  ["I reorder", ["a", "b"], ["b", "a"], ["x", "a", "b"], ["x", "b", "a"]],
  ["they reorder", ["a", "b"], ["a", "b", "x"], ["b", "a"], ["b", "x", "a"]],
  ["rows by their names", named("a1", "b1"), named("a2", "b1"), named("a1", "b2", "c1"), named("a2", "b2", "c1")],
  ["a row that I changed and they removed", named("a1"), named("a2"), [], named("a2")],
  ["two blank rows", [], named("", ""), named("a1"), named("a1", "", "")],
])("a merge keeps both changes: %s", ([, base, mine, theirs, merged]) => {
  expect(merge(base, mine, theirs)).toEqual(merged);
});

const member = (customers: string) => ({ customers: [...customers] });
const rules = (names: string) => [{ name: "rule", operations: [...names], approvers: { roles: [...names] } }];

test.for([
  ["each takes out what the other leaves", "ab", "a", "b"],
  ["each sets a limit where there was none", "", "a", "b"],
  ["they lift the limit", "a", "ab", ""],
])("of a list in which nothing means everything, mine is kept and that is said: %s", ([, ...lists]) => {
  const [members, drafts] = [lists.map(member), lists.map(rules)];
  expect(merge(...members)).toEqual(members[1]);
  expect(uncombinedIn(...members)).toEqual(["the customers"]);
  expect(merge(...drafts)).toEqual(drafts[1]);
  expect(uncombinedIn(...drafts)).toEqual(["a rule's operations", "a rule's approvers"]);
});

test("a limit that stays one is merged, and other lists may merge to nothing", () => {
  const members = ["abc", "ab", "bc"].map(member);
  expect([merge(...members), uncombinedIn(...members)]).toEqual([member("b"), []]);
  expect(merge({ roles: ["owner", "writer"] }, { roles: ["owner"] }, { roles: ["writer"] })).toEqual({ roles: [] });
});

/** "allow n abc" allows the operations a, b and c on the Connection n. */
function policy(text: string) {
  const rows = text.split(", ").map((row) => row.split(" "));
  return { statements: rows.map(([effect, on, what]) => ({ effect, connections: [...on], operations: [...what] })) };
}

test.for([
  ["each takes out an operation", "allow n lud", "allow n ld", "allow n lu", "allow n l"],
  ["they replace its only operation", "allow n d", "allow n dl", "allow n u", "allow n ul"],
  ["the likest of two", "allow n abc", "allow n x, allow n ab", "allow n bc", "allow n x, allow n b"],
  ["two rows", "allow n ab, allow m cd", "allow n a, allow m cdx", "allow m c, allow n aby", "allow m cx, allow n ay"],
  ["they turn a deny into an allow", "deny n d", "deny n du", "allow n d", "allow n d, deny n du"],
  [
    "both remove it, and they add another",
    "allow n l, deny n d",
    "allow n l",
    "allow n l, deny n u",
    "allow n l, deny n u",
  ],
  ["I remove what they edit", "deny n x, allow n lu", "deny n x", "deny n x, allow n l", "deny n x"],
])("two edits of a statement make one: %s", ([, ...texts]) => {
  const [base, mine, theirs, merged] = texts.map(policy);
  expect(merge(base, mine, theirs)).toEqual(merged);
});

test.for([
  ["group", "roles"],
  ["binding", "ops"],
])("a row is known by its %s", ([name, list]) => {
  const rows = (...items: string[]) => [{ [name]: "one", [list]: items }];
  expect(merge(rows("owner"), rows("owner", "auditor"), rows("writer"))).toEqual(rows("writer", "auditor"));
});
