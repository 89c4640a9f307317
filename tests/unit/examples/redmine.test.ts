import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { compiled, effectsOf } from "./contracts";

test("the Contract compiles, and supports every operation that it declares", () => {
  const [contract] = parse(readFileSync("examples/redmine/countersign.yaml", "utf8")).apps;
  const declared = contract.resources.flatMap(({ key, operations }) =>
    Object.keys(operations).map((name) => `${key}.${name}`),
  );
  expect(Object.keys(effectsOf(compiled(contract))).sort()).toEqual(declared.sort());
});
