import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { notesContract } from "@/examples/notes/contract";
import { FILE_SCHEMAS } from "@/lib/catalog/file-schemas";

const read = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), "utf8");
const validator = (name) => new Ajv({ strict: false, validateFormats: false }).compile(FILE_SCHEMAS[name]());

test.for(Object.keys(FILE_SCHEMAS))("schemas/%s is current; `npm run schemas` writes it", (name) => {
  expect(JSON.parse(read(`schemas/${name}`))).toEqual(FILE_SCHEMAS[name]());
});

test("an editor accepts the examples and a removal, and marks a wrong key or a secret without a token", () => {
  const isValid = validator("configuration.json");
  const gitea = parse(read("examples/gitea/countersign.yaml"));
  const withSecret = (secret) => ({ connections: [{ ...gitea.connections[0], secret }] });
  expect(isValid(gitea)).toBe(true);
  expect(isValid({ $schema: "configuration.json", apps: [notesContract, { key: "old", removed: true }] })).toBe(true);
  expect(isValid(withSecret({ type: "bearer", token: "a" }))).toBe(true);
  expect(isValid(withSecret({ type: "bearer" }))).toBe(false);
  expect(isValid({ apps: [{ ...notesContract, resorces: [] }] })).toBe(false);
  expect([notesContract, gitea].map((document) => validator("contract.json")(document))).toEqual([true, false]);
});
