import fc from "fast-check";
import { expect, test } from "vitest";
import { compareWords } from "@/lib/plans/words/compare";

test("changes that only spaces keep apart are one phrase", () => {
  expect(compareWords("About 410 orders failed", "Nearly 436 orders failed")).toEqual([
    { side: "removed", value: "About 410" },
    { side: "added", value: "Nearly 436" },
    { side: "same", value: " orders failed" },
  ]);
});

test("a diff holds every character of both texts", () => {
  const text = fc
    .array(fc.constantFrom("a", "bc", " ", "  ", "\n", "\r\n", ".", "한", "😀"))
    .map((parts) => parts.join(""));
  const without = (side, pieces) => pieces.flatMap((piece) => (piece.side === side ? [] : piece.value)).join("");
  const property = fc.property(text, text, (before, after) => {
    const pieces = compareWords(before, after);
    expect([without("added", pieces), without("removed", pieces)]).toEqual([before, after]);
  });
  fc.assert(property, { seed: 6, numRuns: 500 });
});
