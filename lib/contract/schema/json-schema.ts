import type { Hidden } from "@/lib/contract/catalog";
import { dropHidden, isReached, type Place, stepInto } from "@/lib/contract/hidden";
import { filterKeys, valueAt } from "@/lib/contract/values";
import { isObject, type Json, type JsonObject, own } from "@/lib/platform/json";

const HOLDS_ONE = new Set([
  "additionalProperties",
  "contains",
  "else",
  "if",
  "items",
  "not",
  "propertyNames",
  "then",
  "unevaluatedItems",
  "unevaluatedProperties",
]);
const HOLDS_LIST = new Set(["allOf", "anyOf", "oneOf", "prefixItems"]);
const HOLDS_MAP = new Set([
  "$defs",
  "definitions",
  "dependencies",
  "dependentSchemas",
  "patternProperties",
  "properties",
]);

/** The keywords whose schemas apply to the same value as the schema that holds them. */
export const IN_PLACE = new Set([
  "allOf",
  "anyOf",
  "oneOf",
  "not",
  "if",
  "then",
  "else",
  "dependencies",
  "dependentSchemas",
]);

/** Where a schema holds another: `["items"]`, `["allOf", "0"]`, `["properties", "title"]`. */
export type Slot = readonly [keyword: string, name?: string];

function holdingKeywords(schema: JsonObject): string[] {
  return Object.keys(schema).filter((key) => HOLDS_ONE.has(key) || HOLDS_LIST.has(key) || HOLDS_MAP.has(key));
}

/** A copy of a schema, with each schema that it directly holds replaced. */
export function mapSubschemas(schema: JsonObject, replace: (subschema: JsonObject, slot: Slot) => Json): JsonObject {
  const visit = (value: Json, slot: Slot): Json => (isObject(value) ? replace(value, slot) : value);
  const mapKeyword = (keyword: string, value: Json): Json => {
    if (HOLDS_LIST.has(keyword) && Array.isArray(value))
      return value.map((item, at) => visit(item, [keyword, `${at}`]));
    if (HOLDS_MAP.has(keyword) && isObject(value)) {
      return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, visit(member, [keyword, name])]));
    }
    return HOLDS_ONE.has(keyword) ? visit(value, [keyword]) : value;
  };
  const copy = { ...schema };
  for (const keyword of holdingKeywords(schema)) copy[keyword] = mapKeyword(keyword, schema[keyword] ?? null);
  return copy;
}

export function subschemasOf(schema: JsonObject): [subschema: JsonObject, slot: Slot][] {
  const found: [JsonObject, Slot][] = [];
  for (const keyword of holdingKeywords(schema)) {
    const value = schema[keyword];
    if (HOLDS_ONE.has(keyword)) {
      if (isObject(value)) found.push([value, [keyword]]);
    } else if (HOLDS_LIST.has(keyword) ? Array.isArray(value) : isObject(value)) {
      for (const [name, member] of Object.entries(value ?? {}))
        if (isObject(member)) found.push([member, [keyword, name]]);
    }
  }
  return found;
}

/** What a `$ref` within `root` names. Nothing is ever fetched. */
export function resolveRef(root: JsonObject, ref: Json | undefined): Json | undefined {
  if (typeof ref !== "string" || !/^#(\/|$)/.test(ref)) return undefined;
  try {
    return valueAt(root, decodeURIComponent(ref.slice(1)));
  } catch {
    return undefined;
  }
}

/** The names of the properties that a schema declares for its value, through `$ref`, `allOf` and the like. */
export function propertiesOf(root: JsonObject | null): string[] {
  if (!root) return [];
  const names = new Set<string>();
  const schemas = new Set([root]);
  for (const schema of schemas) {
    if (isObject(schema.properties)) for (const name of Object.keys(schema.properties)) names.add(name);
    const target = resolveRef(root, schema.$ref);
    if (isObject(target)) schemas.add(target);
    for (const [subschema, [keyword]] of subschemasOf(schema)) {
      if (IN_PLACE.has(keyword) && keyword !== "not") schemas.add(subschema);
    }
  }
  return [...names];
}

export function requiredOf(schema: JsonObject | null): string[] {
  return Array.isArray(schema?.required) ? schema.required.map(String) : [];
}

export function typesOf(schema: Json | undefined): Json[] {
  return isObject(schema) && schema.type !== undefined ? [schema.type].flat() : [];
}

function withoutProperties(schema: JsonObject, isGone: (name: string) => boolean): JsonObject {
  const keep = (names: Json): Json => (Array.isArray(names) ? names.filter((name) => !isGone(String(name))) : names);
  const result = { ...schema };
  if (schema.required !== undefined) result.required = keep(schema.required);
  for (const keyword of ["properties", "dependentRequired", "dependentSchemas", "dependencies"]) {
    const members = own(schema, keyword);
    if (!isObject(members)) continue;
    const kept = Object.entries(filterKeys(members, (name) => !isGone(name)));
    result[keyword] = Object.fromEntries(kept.map(([name, member]) => [name, keep(member)]));
  }
  return result;
}

/** A schema as a caller sees it: whole, but for hidden fields and the `reserved` fields of its top level. */
export function visibleSchema(root: JsonObject, hidden: Hidden, reserved: readonly string[]): JsonObject {
  const rootTarget = resolveRef(root, root.$ref);
  const atTop = reserved.map((name) => [name]);
  const strip = (schema: JsonObject, open: readonly Place[]): JsonObject => {
    const result = mapSubschemas(schema, (subschema, [keyword, name = "*"]) => {
      // Taking a name out of a test would change what the test means.
      if (keyword === "not" || keyword === "if") return subschema;
      if (subschema === rootTarget) return strip(subschema, atTop);
      return strip(subschema, IN_PLACE.has(keyword) ? open : stepInto(hidden, open, name));
    });
    for (const keyword of ["default", "example", "examples"]) {
      const sample = own(result, keyword);
      if (sample !== undefined) result[keyword] = dropHidden(hidden, sample);
    }
    return withoutProperties(result, (name) => isReached(stepInto(hidden, open, name)));
  };
  return hidden.size === 0 && reserved.length === 0 ? root : strip(root, atTop);
}
