import { expect } from "vitest";
import type { Resource } from "@/lib/contract/catalog";
import { compileContract } from "@/lib/contract/compile/compile";
import { importOpenApi } from "@/lib/importer/openapi/import";

/** Imports a document, and checks that the result compiles. */
export function imported(document, options?) {
  const result = importOpenApi(typeof document === "string" ? document : JSON.stringify(document), options);
  const compiled = compileContract(result.contract);
  expect(compiled.ok ? [] : compiled.issues).toEqual([]);
  const contract = JSON.parse(JSON.stringify(result.contract));
  return {
    contract,
    whole: result.whole,
    hints: result.hints,
    notes: result.notes,
    said: (kind) =>
      result.notes.filter((note) => note.kind === kind).map(({ about, message }) => `${about}: ${message}`),
    declared: (key) => contract.resources.find((each) => each.key === key),
    built: (key) => (compiled as Extract<typeof compiled, { ok: true }>).value.app.resources.get(key) as Resource,
  };
}
