import { expect, test } from "vitest";
import { parseSource } from "@/lib/contract/schema/source";
import { parseDocument } from "@/lib/importer/openapi/document/parse-document";
import { DEFAULT_LIMITS } from "@/lib/platform/limits";

const read = (text: string) => parseSource(text, DEFAULT_LIMITS);

test.each([
  ["when: !has(input.total) && size(input.memo) < 80", "Quote the whole value"],
  ["when: ! has(input.total)", "Quote the whole value"],
  ["when: !input.urgent", "Quote the whole value"],
  ["when: !(input.total > 5)", "Quote the whole value"],
  ["code: 0010", 'Write "0010" for the text, or 10 for the number'],
  ["query: { version: 1.10 }", 'Write "1.10"'],
  ["phone: +4930123", 'Write "+4930123"'],
  ["commit: 12e345", 'Write "12e345" for the text.'],
  ["field: { type: string, enum: [a, 0x1F] }", 'Write "0x1F"'],
])("%s is refused at its line", (line, cure) => {
  expect(read(`name: first\n${line}\n`)).toMatchObject({
    issues: [{ line: 2, message: expect.stringContaining(cure) }],
  });
});

test.each([
  ['{ a: "0010", b: !!str 1.10, c: 10, d: -1.5 }', { a: "0010", b: "1.10", c: 10, d: -1.5 }],
  ["{ 0010: a, 10: b }", { "0010": "a", 10: "b" }],
  ["{ requests_per_second: 0.50, minimum: 0.0 }", { requests_per_second: 0.5, minimum: 0 }],
  ["{ type: number, enum: [1.0, 1.50] }", { type: "number", enum: [1, 1.5] }],
  ['{ "price": 1.10 }', { price: 1.1 }],
])("%s leaves no doubt, and is read", (text, value) => {
  expect(read(text)).toMatchObject({ value: { value } });
});

test("an OpenAPI document keeps what was typed where text is meant", () => {
  const text = `
    code: { enum: &codes [0010, 1.10, 20, True, null], type: string, default: 0010 }
    size: { type: number, enum: *codes, maximum: 1.50 }
    untyped: { enum: [1.9, 1.10] }
    0010: { <<: { version: 1.10 } }`;
  expect(parseDocument(text, DEFAULT_LIMITS)).toEqual({
    code: { type: "string", enum: ["0010", "1.10", "20", "True", null], default: "0010" },
    size: { type: "number", enum: [10, 1.1, 20, true, null], maximum: 1.5 },
    untyped: { enum: ["1.9", "1.10"] },
    "0010": { version: "1.10" },
  });
});

test.each(["a:\n\tb: 1", "a: 1\n---\nb: 2", "a: b: c", "a: !not this", "```yaml\na: 1\n```"])(
  "an import names the slip in %j as a check does",
  (text) => {
    const [{ line, column, message }] = read(text).issues;
    expect(() => parseDocument(text, DEFAULT_LIMITS)).toThrow(`at line ${line}, column ${column}: ${message}`);
  },
);

test("an import reports a key that is given twice", () => {
  const notes = [];
  expect(parseDocument("a: 1\nb: 2\na: 3", DEFAULT_LIMITS, notes)).toEqual({ a: 3, b: 2 });
  expect(notes).toMatchObject([{ kind: "fault", about: "Line 3" }]);
});
