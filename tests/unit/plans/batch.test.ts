import { expect, test } from "vitest";
import { readBatch } from "@/lib/plans/batch/read-batch";
import { patternWords } from "@/lib/plans/batch/words";
import { randomFrom } from "@/tests/chaos/random";

const fieldOf = (_, field: string) => ({ label: field, holdsIds: field.endsWith("_id") });
const stepsOf = (changes: object[]) =>
  changes.map(({ kind = "update", ...change }, index) => ({
    index,
    resource: "shop.product",
    operation: `product.${kind}`,
    kind,
    input: {},
    changes: [{ field: "value", ...change }],
    depends_on: [],
  }));

const cents = (value: number) => Math.round(value * 100) / 100;
const day = (days: number) => new Date(Date.UTC(2026, 0, 1 + days)).toISOString().slice(0, 10);

/** Each kind of batch makes its sound changes, and spoils one in the ways that suit it. */
function kindsOf(random: () => number) {
  const between = (least: number, most: number) => least + Math.floor(random() * (most - least + 1));
  const pick = (items) => items[between(0, items.length - 1)];
  const price = () => cents(Math.exp(2.5 + 3 * random()));
  const words = () =>
    Array.from({ length: between(1, 5) }, () => pick(["blue", "chair", "large", "oak", "lamp", "set", "old"])).join(
      " ",
    );
  const [factor, by, days] = [pick([1.05, 0.9, 1.2, 1.025, 2]), pick([1, 2.5, -3, 20]), pick([1, 7, -14, 30])];
  const slips = ({ after }) => [cents(after * 100), cents(after * 10), cents(after / 10), -after, null];
  const scaled =
    (round: (value: number) => unknown, of = price) =>
    () => {
      const before = of();
      return { before, after: round(before * factor) };
    };
  const texts =
    (change: (text: string) => string, of = words) =>
    () => {
      const before = of();
      return { before, after: change(before) };
    };
  const moved = (shift: () => number) => () => {
    const start = between(0, 90);
    return { before: day(start), after: day(start + shift()) };
  };
  const yearOff = ({ after }) => after.replace(/^\d+/, (year) => String(Number(year) + pick([-1, 1, 10])));
  const otherText = ({ before }) => ["", `${before}!`, "undefined"];
  return {
    "a factor, in cents": [scaled(cents), (change) => [...slips(change), cents(change.after + 1)]],
    "a factor, rounded up to units": [scaled(Math.ceil, () => between(40, 900)), slips],
    "a factor, to prices that end in .99": [
      scaled(
        (value) => cents(Math.ceil(value) - 0.01),
        () => between(40, 400) - 0.01,
      ),
      slips,
    ],
    "a factor, in text": [
      () => Object.fromEntries(Object.entries(scaled(cents)()).map(([side, value]) => [side, value.toFixed(2)])),
      ({ after }) => [(after * 100).toFixed(2), ""],
    ],
    "a difference": [() => ((before) => ({ before, after: cents(before + by) }))(price()), slips],
    "prices of their own": [
      () => ((before) => ({ before, after: cents(before * (0.85 + 0.4 * random())) }))(price()),
      slips,
    ],
    "counts of their own": [
      () => ({ before: between(1, 200), after: between(0, 200) }),
      () => [between(5000, 90_000), null],
    ],
    "new records": [() => ({ kind: "create", after: between(20, 300) }), ({ after }) => [after * 1000]],
    "the same value": [() => ({ before: pick(["new", "open"]), after: "closed" }), () => ["deleted", "Closed ", ""]],
    "the same person": [() => ({ field: "owner_id", before: between(1, 9), after: 12 }), () => [13, 21, null]],
    "various people": [() => ({ field: "owner_id", before: 1, after: pick([2, 3, 5, 80, 1200]) }), () => [null]],
    "a shift of dates": [moved(() => days), (change) => [yearOff(change), day(200), null]],
    "dates of their own": [moved(() => between(1, 30)), (change) => [yearOff(change), null]],
    "added text": [texts((text) => `${text} (sale)`), otherText],
    "a prefix": [texts((text) => `[2026] ${text}`), otherText],
    "replaced text": [
      texts(
        (text) => text.replaceAll("Acme Ltd", "Globex"),
        () => `${words()} Acme Ltd ${words()}`,
      ),
      otherText,
    ],
    "texts of their own": [texts(() => `${words()} ${between(1, 999)}`), () => [""]],
    "a gained item": [
      () => ((before) => ({ before, after: [...before, "sale"] }))(["a", "b", "c"].slice(between(0, 2))),
      ({ before }) => [["sale"], [], [...before, "sail"]],
    ],
  };
}

test("planted faults are found, and sound Steps are left alone", () => {
  const random = randomFrom("odd Steps");
  const pick = (items) => items[Math.floor(random() * items.length)];
  const tally = { planted: 0, found: 0, sound: 0, marked: 0 };
  for (let round = 0; round < 30; round++) {
    for (const [make, spoil] of Object.values(kindsOf(random))) {
      const changes = Array.from({ length: pick([8, 12, 20, 35, 60, 150]) }, make);
      const planted = new Set(Array.from({ length: pick([0, 1, 2, 3]) }, () => Math.floor(random() * changes.length)));
      for (const at of planted) {
        const wrong = spoil(changes[at]).map((after) => ({ after }));
        changes[at] = { ...changes[at], ...pick([...wrong, ...wrong, { field: "other" }, { kind: "delete" }]) };
      }
      const odd = [...readBatch(stepsOf(changes), fieldOf).odd.keys()];
      tally.planted += planted.size;
      tally.found += odd.filter((index) => planted.has(index)).length;
      tally.sound += changes.length - planted.size;
      tally.marked += odd.filter((index) => !planted.has(index)).length;
    }
  }
  expect(tally.planted).toBeGreaterThan(700);
  expect(tally.found / tally.planted).toBeGreaterThanOrEqual(0.95);
  expect(tally.marked / tally.sound).toBeLessThanOrEqual(1 / 200);
});

test.for([
  ["+5%", [36.96, 38.81], [10, 10.5], [19.99, 20.99], [250, 262.5]],
  ["−10%", [199, 179], [45, 41], [1000, 900], [73, 66]],
  ["+2.5", [1.1, 3.6], [10, 12.5], [0, 2.5]],
  [
    "7 days later",
    ["2026-02-25", "2026-03-04"],
    ["2026-12-30", "2027-01-06"],
    ["2026-03-25T09:00:00+01:00", "2026-04-01T09:00:00+02:00"],
  ],
  ["1 month later", ["2026-01-31", "2026-02-28"], ["2026-03-15", "2026-04-15"], ["2026-04-01", "2026-05-01"]],
  ["“ (old)” added at the end", ["Chair", "Chair (old)"], ["Lamp", "Lamp (old)"], ["", "(old)"]],
  [
    "“acme” replaced by “globex”",
    ["a@acme.com", "a@globex.com"],
    ["b@acme.org", "b@globex.org"],
    ["acme, acme", "globex, globex"],
  ],
])("a batch is summed up as %s", ([words, ...moves]) => {
  const { lines, odd } = readBatch(stepsOf(moves.map(([before, after]) => ({ before, after }))), fieldOf);
  expect(lines.map(({ pattern, edits }) => [pattern && patternWords(pattern), edits.length])).toEqual([
    [words, moves.length],
  ]);
  expect(odd.size).toBe(0);
});

test("two rates in one batch are two lines, and prices that coincide split nothing", () => {
  const changes = Array.from({ length: 150 }, (_, at) => ({
    before: 20 + (at % 69),
    after: cents((20 + (at % 69)) * (at < 120 ? 1.05 : 1.1)),
  }));
  const { lines, odd } = readBatch(stepsOf(changes), fieldOf);
  expect(lines.map(({ pattern, edits }) => [patternWords(pattern), edits.length])).toEqual([
    ["+5%", 120],
    ["+10%", 30],
  ]);
  expect(odd.size).toBe(0);
});
