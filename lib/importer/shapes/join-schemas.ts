import { canonicalText, filterKeys, unique } from "@/lib/contract/values";
import type { JsonObject } from "@/lib/platform/json";
import { listAt, objectAt } from "./loose-json";

/** Keywords that are joined, or of which the later may stand. */
const JOINED = ["description", "default", "properties", "required", "additionalProperties", "allOf"];

function join(earlier: JsonObject, later: JsonObject): JsonObject {
  const clashes = (key: string): boolean =>
    key in earlier &&
    !JOINED.includes(key) &&
    canonicalText(earlier[key] ?? null) !== canonicalText(later[key] ?? null);
  const joined = { ...earlier, ...filterKeys(later, (key) => !clashes(key)) };
  if (earlier.properties && later.properties) {
    const [first, second] = [objectAt(earlier.properties), objectAt(later.properties)];
    const shared = Object.keys(second).filter((name) => Object.hasOwn(first, name));
    const both = shared.map((name) => [name, join(objectAt(first[name]), objectAt(second[name]))]);
    joined.properties = { ...first, ...second, ...Object.fromEntries(both) };
  }
  if (earlier.required && later.required) joined.required = unique([earlier.required, later.required].flatMap(listAt));
  const apart = [...listAt(earlier.allOf), ...listAt(later.allOf), filterKeys(later, clashes)];
  const allOf = apart.filter((each) => Object.keys(each ?? {}).length > 0);
  return allOf.length > 0 ? { ...joined, allOf } : joined;
}

/** One schema for what `allOf` says in several, so that it can be read, and closed to unknown fields. */
export function joinSchemas(parts: readonly JsonObject[]): JsonObject {
  return parts.reduce(join, {});
}
