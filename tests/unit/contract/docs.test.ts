import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { supportedOperations } from "@/lib/contract/compile/build-app";
import { compiled, resourceOf } from "./fixtures";

it("compiles the reference's example to the operations that it promises", () => {
  const page = readFileSync(new URL("../../../docs/reference/contracts.md", import.meta.url), "utf8");
  const loan = resourceOf(compiled(parse(/```yaml\n(.*?)```/s.exec(page)?.[1] ?? "")), "loan");
  expect(supportedOperations(loan).map(({ name }) => name)).toEqual([
    "loan.list",
    "loan.detail",
    "loan.update",
    "loan.check_in",
  ]);
});
