import fc from "fast-check";
import { stringifyJson } from "@/lib/platform/json";

/** The same inputs on every run. `FUZZ_SEED` gives others, and `FUZZ_TIMES` multiplies their number. */
export function samples<Value>(arbitrary: fc.Arbitrary<Value>, count: number, salt = ""): Value[] {
  const seed = [...salt].reduce((sum, char) => (sum * 31 + char.charCodeAt(0)) | 0, Number(process.env.FUZZ_SEED ?? 1));
  return fc.sample(arbitrary, { seed, numRuns: count * Number(process.env.FUZZ_TIMES ?? 1), unbiased: true });
}

/** None of them is an address that could be called. */
export const oddText = fc.oneof(
  fc.constantFrom(
    ...[
      "",
      " ",
      ".",
      "..",
      "/",
      "%",
      "%00",
      "*",
      "\\",
      "'",
      '"',
      "{",
      "{}",
      "[]",
      "{a.b}",
      "(",
      "null",
      "-1",
      "1e999",
      "NaN",
    ],
    ...[
      "\0",
      "a\0b",
      "\ud800",
      "a\udfffb",
      "\r\nX-Other: 1",
      "\ufeffa",
      "é😀",
      "<b>",
      "a,b",
      "a.b.c",
      "/a/~2",
      "http://",
    ],
    ...["__proto__", "constructor", "toString", "0000-00-00T00:00:00Z", "0000-01-01T00:00:00Z", "9999-12-31T23:59:59Z"],
    ...["2147483648", "9".repeat(30), "a".repeat(300), "é".repeat(5_000)],
  ),
  fc.string({ unit: "binary", maxLength: 8 }),
);

const oddNumber = fc.constantFrom(0, -1, 0.5, 2 ** 31, 2 ** 53 - 1, -(2 ** 53) + 1, 1e308, 2n ** 64n);

export const oddValue: fc.Arbitrary<unknown> = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    { arbitrary: oddText, weight: 5 },
    { arbitrary: oddNumber, weight: 2 },
    fc.constantFrom(
      null,
      true,
      false,
      { $step: 0, path: "/id" },
      { $ref: "#" },
      { toString: 1, toJSON: 1, length: 1e9 },
    ),
    fc.array(tie("value"), { maxLength: 2 }),
    fc.array(fc.tuple(oddText, tie("value")), { maxLength: 2 }).map(Object.fromEntries),
  ),
})).value;

function placesIn(value, place: string[] = []): string[][] {
  if (typeof value !== "object" || value === null) return [place];
  return [place, ...Object.entries(value).flatMap(([key, member]) => placesIn(member, [...place, key]))];
}

type Change = { replace: unknown } | { rename: string } | "remove" | "repeat";

function changed(value, [key, ...rest]: string[], change: Change) {
  if (key === undefined) return typeof change === "object" && "replace" in change ? change.replace : value;
  const entries = Object.entries(value).flatMap(([name, member]) => {
    if (name !== key) return [[name, member]];
    if (rest.length > 0 || (typeof change === "object" && "replace" in change))
      return [[name, changed(member, rest, change)]];
    if (typeof change === "object") return [[change.rename, member]];
    return change === "remove"
      ? []
      : [
          [name, member],
          [`${name}2`, member],
        ];
  });
  return Array.isArray(value) ? entries.map(([, member]) => member) : Object.fromEntries(entries);
}

/** A sound value with one thing wrong, which gets much further into the code than noise does. */
export function spoiled(value: unknown): fc.Arbitrary<unknown> {
  const change = fc.oneof(
    { arbitrary: fc.record({ replace: oddValue }), weight: 6 },
    fc.record({ rename: oddText }),
    fc.constantFrom("remove", "repeat"),
  );
  return fc
    .tuple(fc.constantFrom(...placesIn(value)), change)
    .map(([place, one]) => changed(value, place, one as Change));
}

/** Sound text that is cut short, or has something put in. */
export function damaged(text: string): fc.Arbitrary<string> {
  const cut = fc.constantFrom(0, 1, 5, text.length);
  return fc
    .tuple(fc.nat(text.length), cut, oddText)
    .map(([at, length, put]) => text.slice(0, at) + put + text.slice(at + length));
}

/** As JSON text, in which a bigint is a number. */
export function asJson(value: unknown): string {
  return stringifyJson(value as never);
}

/** A value of the shape that a JSON Schema describes. `textFor` gives the text for a property of a name. */
export function fitting(
  schema,
  textFor: (name: string, format?: string) => fc.Arbitrary<string>,
): fc.Arbitrary<unknown> {
  function of(part, name: string, depth: number): fc.Arbitrary<unknown> {
    if (depth > 6 || typeof part !== "object") return fc.constant({});
    const choices = part.anyOf ?? part.oneOf;
    if (choices) return fc.oneof(...choices.map((one) => of(one, name, depth)));
    if (part.enum || "const" in part) return fc.constantFrom(...(part.enum ?? [part.const]));
    switch (part.type) {
      case "string":
        return textFor(name, part.format);
      case "integer":
      case "number":
        return fc.constantFrom(part.minimum ?? 0, 1, part.maximum ?? 2);
      case "boolean":
        return fc.boolean();
      case "null":
        return fc.constant(null);
      case "array":
        return fc.array(of(part.items, name, depth + 1), {
          minLength: part.minItems ?? 0,
          maxLength: (part.minItems ?? 0) + 1,
        });
      default: {
        const properties = Object.entries(part.properties ?? {}).map(([key, one]) => [key, of(one, key, depth + 1)]);
        return fc.record(Object.fromEntries(properties), { requiredKeys: part.required ?? [] });
      }
    }
  }
  return of(schema, "", 0);
}
