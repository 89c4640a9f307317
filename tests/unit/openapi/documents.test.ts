import fc from "fast-check";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { contractYaml } from "@/lib/importer/contract-text";
import { importOpenApi } from "@/lib/importer/openapi/import";
import { Problem } from "@/lib/platform/errors";
import { DEFAULT_LIMITS } from "@/lib/platform/limits";
import { STYLES } from "../../support/api-styles";
import { call, document, integer, object, pair } from "../../support/openapi";
import { imported } from "./helpers";

const plain = document(pair("/things", object({ id: integer })));
const nested = (depth) =>
  JSON.stringify(plain).replace(/}$/, `,"x-deep":${"[".repeat(depth - 1)}${"]".repeat(depth - 1)}}`);
const operations = (count) =>
  document(Object.fromEntries(Array.from({ length: count }, (_, at) => [`/t${at}`, { post: call(null) }])));
const aliases = Array.from({ length: 30 }, (_, at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]`).join("\n");

test.each([
  ["", "The file is empty"],
  ["<!doctype html>", "This is HTML or XML"],
  ['{\n"openapi": "3.0.0",\n"paths": {]\n}', "at line 3, column 11"],
  ["name: something else", 'it has no "openapi" or "swagger" key'],
  ["swaggerVersion: '1.2'", 'Its version is "1.2"'],
  ["openapi: 3.1.0", "/paths: It is missing"],
  ["openapi: 3.1.0\npaths: {/a: {$ref: 'a.yaml'}}", '/paths/~1a: The $ref "a.yaml" is external'],
  [nested(129), "deeper than the limit of 128 levels"],
  [nested(100_000), "deeper than the limit of 128 levels"],
  ["a: &a [*a]", "deeper than the limit of 128 levels"],
  [`a0: &a0 x\n${aliases}`, "Its aliases expand past the size limit"],
  [JSON.stringify(operations(5001)), "It has 5001 operations, and the limit is 5000"],
])("a faulty document is refused with its cause (%#)", (text, cause) => {
  expect(() => importOpenApi(text)).toThrow(cause);
});

test("a document at the limits is taken, and one byte more is not", () => {
  const text = nested(128);
  const limits = (document_bytes) => ({ limits: { ...DEFAULT_LIMITS, document_bytes } });
  expect(imported(text, limits(text.length)).contract.resources).toHaveLength(1);
  expect(() => importOpenApi(text, limits(text.length - 1))).toThrow(`over the limit of ${text.length - 1} bytes`);
});

test("YAML, a byte order mark and CRLF make no difference, and the YAML that is written reads back", () => {
  for (const { document } of Object.values(STYLES)) {
    const { contract, hints } = imported(document);
    expect(imported(`\uFEFF${stringify(document).replaceAll("\n", "\r\n")}`).contract).toEqual(contract);
    expect(imported(`\uFEFF${JSON.stringify(document)}`).contract).toEqual(contract);
    expect(parse(contractYaml(contract, hints))).toEqual(contract);
  }
});

function places(value, path: string[] = []): string[][] {
  const members = typeof value === "object" && value !== null ? Object.entries(value) : [];
  return members.flatMap(([key, member]) => [[...path, key], ...places(member, [...path, key])]);
}

test("whatever a document holds, the import compiles or is refused in words", () => {
  const junk = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom({ $ref: "#" }, { $ref: "#/paths" }, { $ref: "#/none" }, "__proto__", "constructor"),
  );
  const damage = fc.array(fc.tuple(fc.nat(), junk), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(fc.constantFrom(...Object.values(STYLES)), damage, (style, changes) => {
      const damaged = JSON.parse(JSON.stringify(style.document));
      for (const [pick, value] of changes) {
        const all = places(damaged);
        const path = all[pick % all.length] ?? [];
        path.slice(0, -1).reduce((holder, key) => holder[key], damaged)[path.at(-1) ?? ""] = structuredClone(value);
      }
      try {
        imported(damaged);
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
      }
    }),
    { seed: 7, numRuns: Number(process.env.RUNS ?? 400) },
  );
});
