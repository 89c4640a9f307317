import fc from "fast-check";
import { isInteger, parse } from "lossless-json";
import { expect, test } from "vitest";
import { ByteSink } from "@/lib/platform/byte-sink";
import { parseJson } from "@/lib/platform/json";
import { excessOf } from "@/lib/platform/json-text";
import { asJson, damaged, oddValue, samples } from "@/tests/support/malformed";

function exactly(text: string) {
  const parseNumber = (digits: string) => {
    if (!Number.isFinite(Number(digits))) throw new SyntaxError();
    return isInteger(digits) && !Number.isSafeInteger(Number(digits)) ? BigInt(digits) : Number(digits);
  };
  return parse(text, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue });
}

function outcomeOf(parser, text: string): string {
  try {
    return asJson(parser(text));
  } catch (error) {
    return error.name;
  }
}

test.each([
  ["9007199254740991", 9007199254740991],
  ["-9007199254740993", -9007199254740993n],
  ['{"a":[12345678901234567890,"12345678901234567890"]}', { a: [12345678901234567890n, "12345678901234567890"] }],
  ['["\\\\",12345678901234567890,"\\"12345678901234567890"]', ["\\", 12345678901234567890n, '"12345678901234567890']],
  ["[0.12345678901234567890,1e100,12345678901234567890.0]", [0.12345678901234568, 1e100, 12345678901234567000]],
])("%s keeps its value", (text, value) => {
  expect(parseJson(text)).toEqual(value);
});

test("a key named __proto__ stays a key, and a fault has its position", () => {
  expect(Object.entries(parseJson('{"__proto__":12345678901234567890}'))).toEqual([
    ["__proto__", 12345678901234567890n],
  ]);
  expect(() => parseJson('{"a": x}')).toThrow(/position 6$/);
  expect(() => parseJson("[1e999]")).toThrow("too large");
});

test("sound and damaged text are read as an exact parser reads them", () => {
  const texts = fc
    .array(oddValue)
    .map(asJson)
    .chain((text) => fc.oneof(fc.constant(text), damaged(text)));
  for (const text of samples(texts, 1_000)) expect(outcomeOf(parseJson, text), text).toBe(outcomeOf(exactly, text));
});

test.each([
  ['{"a":[1,2]}', null],
  ["[[[]]]", "nesting"],
  ["[1,2,3,4]", "values"],
  ['["[[[,,,\\"[[[,,,"]', null],
])("the excess of %s is %s", (text, excess) => {
  expect(excessOf(text, { nesting: 2, values: 4 })).toBe(excess);
});

test("a body is the same however it was split", () => {
  for (const chunks of samples(fc.array(fc.uint8Array().map((bytes) => Buffer.from(bytes))), 200)) {
    const sink = new ByteSink();
    for (const chunk of chunks) sink.add(chunk);
    expect(sink.take()).toEqual(Buffer.concat(chunks));
  }
});
