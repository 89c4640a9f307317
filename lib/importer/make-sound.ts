import { STANDARD_OPERATIONS } from "@/lib/contract/catalog";
import { compileContract } from "@/lib/contract/compile/compile";
import type { Contract } from "@/lib/contract/schema/contract";
import { segmentsOf, valueAt } from "@/lib/contract/values";
import { invalidInput, pointer } from "@/lib/platform/errors";
import type { Json, JsonObject } from "@/lib/platform/json";
import type { Note } from "./report";

/** The smallest parts that a Contract can do without. A hidden field is not one of them. */
const PARTS = [
  /^\/tools\/\d+/,
  /^\/resources\/\d+\/descriptor\/(actions\/\d+|mutation\/\w+|display_field|url_field|fields\/[^/]+\/(?!hidden)\w+)/,
  /^\/resources\/\d+\/(list\/(filters|sorts|query)\/[^/]+|operations\/\w+|parent_match)/,
  /^\/resources\/\d+/,
];
const MOST_ROUNDS = 12;

function without(value: Json, paths: ReadonlySet<string>, path = ""): Json {
  if (typeof value !== "object" || value === null) return value;
  const kept = Object.entries(value)
    .filter(([key]) => !paths.has(path + pointer(key)))
    .map(([key, member]): [string, Json] => [key, without(member, paths, path + pointer(key))]);
  return Array.isArray(value) ? kept.map(([, member]) => member) : Object.fromEntries(kept);
}

function nameOf(contract: JsonObject, path: string): string {
  const [section, at, ...rest] = segmentsOf(path);
  const { method, path: route, tool } = (valueAt(contract, path) ?? {}) as JsonObject;
  if (typeof tool === "string") return tool;
  return method && route ? `${method} ${route}` : [valueAt(contract, `/${section}/${at}/key`), ...rest].join("/");
}

/** A document or a server can say anything. Whatever part of the Contract the compiler refuses for that is left out. */
export function makeSound(draft: Contract, notes: Note[]): Contract {
  let contract = draft as JsonObject;
  for (let round = 1; ; round++) {
    const checked = compileContract(contract);
    if (checked.ok) {
      for (const { key, operations } of checked.value.contract.resources ?? []) {
        for (const kind of STANDARD_OPERATIONS) {
          const [declared, built] = [operations?.[kind], checked.value.app.resources.get(key)?.operations[kind]];
          if (declared && built?.supported === false)
            notes.push({
              kind: "left_out",
              about: declared.tool ?? `${declared.method} ${declared.path}`,
              message: `${built.name} is unsupported. ${built.reason}`,
            });
        }
      }
      return contract as Contract;
    }
    const parts = new Map(
      checked.issues.map(({ path, message }) => [
        PARTS.map((part) => part.exec(path)?.[0]).find(Boolean) ?? "",
        message,
      ]),
    );
    if (parts.has("") || round === MOST_ROUNDS) throw invalidInput(checked.issues);
    for (const [path, message] of parts) notes.push({ kind: "left_out", about: nameOf(contract, path), message });
    contract = without(contract, new Set(parts.keys())) as JsonObject;
  }
}
