import fc from "fast-check";
import { expect, test } from "vitest";
import { foldToFit, partOf } from "@/lib/calls/fold";
import { byteSize } from "@/lib/calls/page-size";

const BYTES = 4_000;

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.tuple(fc.constantFrom("a", "é", '"'), fc.constantFrom(1, 200, 1_500, 9_000)).map(([text, n]) => text.repeat(n)),
    fc.array(tie("value"), { maxLength: 6 }),
    fc.nat(900).map((length) => Array.from({ length }, (_, at) => ({ at }))),
    fc.dictionary(fc.constantFrom("a", "b/c", "~d", "e f", "*"), tie("value"), { noNullPrototype: true }),
  ),
}));

/** Follows every note, as an agent would. */
function unfold(whole, shown) {
  const follow = ({ folded }) => {
    const part = partOf(whole, folded.split("with part ")[1], BYTES);
    expect(byteSize(part)).toBeLessThanOrEqual(BYTES);
    return unfold(whole, part);
  };
  const each = (member) => unfold(whole, member);
  if (typeof shown !== "object") return shown;
  if (Array.isArray(shown)) {
    const last = shown.at(-1);
    const isCut = last?.folded?.endsWith("..") && Object.keys(last).length === 1;
    if (!isCut) return shown.map(each);
    const rest = follow(last);
    return typeof rest === "string" ? shown[0] + rest : [...shown.slice(0, -1).map(each), ...rest];
  }
  const { folded, ...members } = shown;
  if (folded && !folded.endsWith("..")) return follow(shown);
  const kept = Object.fromEntries(Object.entries(members).map(([key, member]) => [key, each(member)]));
  return { ...kept, ...(folded && follow(shown)) };
}

test("whatever is folded fits, and its notes lead to all of it", () => {
  const loseNothing = fc.property(value, value, (first, second) => {
    const whole = { first, second };
    const shown = foldToFit(whole, BYTES);
    expect(byteSize(shown)).toBeLessThanOrEqual(BYTES);
    expect(unfold(whole, shown)).toEqual(whole);
  });
  fc.assert(loseNothing, { seed: 1, numRuns: 60 });
});
