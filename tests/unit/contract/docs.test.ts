import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { z } from "zod";
import { supportedOperations } from "@/lib/contract/compile/build-app";
import { contractSchema } from "@/lib/contract/schema/contract";
import { compiled, resourceOf } from "./fixtures";

const page = readFileSync(new URL("../../../docs/reference/contracts.md", import.meta.url), "utf8");

it("compiles the reference's example to the operations that it promises", () => {
  const loan = resourceOf(compiled(parse(/```yaml\n(.*?)```/s.exec(page)?.[1] ?? "")), "loan");
  expect(supportedOperations(loan).map(({ name }) => name)).toEqual([
    "loan.list",
    "loan.detail",
    "loan.update",
    "loan.check_in",
  ]);
});

/** For each section, the words that it sets as code. An example uses a key without explaining it, so it does not count. */
const sections = readdirSync("docs/reference")
  .map((name) => readFileSync(`docs/reference/${name}`, "utf8"))
  .join("\n## ")
  .replace(/```.*?```/gs, "")
  .split(/^## /m)
  .map((section) => new Set(section.match(/`.*?`/g)?.flatMap((code) => code.split(/\W+/))));

/** The keys of each object that a Contract can contain. */
function keysOfObjects() {
  const objects: string[][] = [];
  z.toJSONSchema(contractSchema, {
    unrepresentable: "any",
    override: ({ jsonSchema }) => jsonSchema.properties && objects.push(Object.keys(jsonSchema.properties)),
  });
  return objects;
}

/** One section must explain all of an object's keys, because a name such as `path` means something else in another. */
function unexplained(keys: string[]) {
  return sections.map((words) => keys.filter((key) => !words.has(key))).sort((a, b) => a.length - b.length)[0];
}

it("explains every key of the Contract's schema", () => {
  const objects = keysOfObjects();
  expect(objects.flat()).toEqual(expect.arrayContaining(["contract", "verify", "settle_seconds"]));
  expect(objects.flatMap(unexplained)).toEqual([]);
});
