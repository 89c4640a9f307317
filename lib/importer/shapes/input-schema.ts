import { mapSubschemas, resolveRef, typesOf } from "@/lib/contract/schema/json-schema";
import { patternChecker } from "@/lib/contract/schema/pattern";
import { filterKeys, unique } from "@/lib/contract/values";
import { claim, summarize } from "@/lib/importer/words";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";
import { joinSchemas } from "./join-schemas";
import { listAt } from "./loose-json";
import { Shape } from "./shape";

const TYPES = ["string", "integer", "number", "boolean", "array", "object", "null"];
const FORMATS = ["date", "date-time", "time", "email", "uri", "uuid", "ipv4", "ipv6"];
/** Past these, a shared schema stands for any value, so that one vast model cannot swell every operation. */
const MOST_SCHEMAS = 1000;
const DEEPEST_REFS = 8;

const isNumber = (value: Json): boolean => Number.isFinite(value);
const isCount = (value: Json): boolean => Number.isSafeInteger(value) && Number(value) >= 0;
const isSchema = (value: Json): boolean => isObject(value) || typeof value === "boolean";
const areSchemas = (value: Json): boolean => Array.isArray(value) && value.length > 0 && value.every(isSchema);

const linear = new Map<string, boolean>();

function isLinear(pattern: Json): boolean {
  if (typeof pattern !== "string") return false;
  if (!linear.has(pattern)) linear.set(pattern, patternChecker()(pattern) === null);
  return linear.get(pattern) === true;
}

/** The keywords that are kept, each with the test of a sound value. The App still checks what is dropped. */
const KEYWORDS = new Map<string, (value: Json) => boolean>([
  ["format", (value) => FORMATS.includes(String(value))],
  ["enum", (value) => listAt(value).length > 0],
  ["const", () => true],
  ["default", (value) => typeof value !== "object" && (typeof value !== "number" || isNumber(value))],
  ["pattern", isLinear],
  ["multipleOf", (value) => isNumber(value) && Number(value) > 0],
  ["uniqueItems", (value) => value === true],
  ["required", Array.isArray],
  ["properties", isObject],
  ...["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"].map((key) => [key, isNumber] as const),
  ...["minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"].map(
    (key) => [key, isCount] as const,
  ),
  ...["items", "additionalProperties", "not", "if", "then", "else"].map((key) => [key, isSchema] as const),
  ...["allOf", "anyOf", "oneOf", "prefixItems"].map((key) => [key, areSchemas] as const),
]);

function ownKeywords(schema: JsonObject): JsonObject {
  const types = typesOf(schema).filter((type) => TYPES.includes(String(type)));
  const description = summarize(schema.description);
  const kept: JsonObject = {
    ...(types.length > 0 && { type: types.length === 1 ? (types[0] ?? null) : unique(types) }),
    ...(description && { description }),
    ...filterKeys(schema, (keyword) => KEYWORDS.get(keyword)?.(schema[keyword] ?? null) ?? false),
  };
  // Before 3.1 these two were flags.
  for (const [flag, bound] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    if (schema[flag] !== true || kept[bound] === undefined) continue;
    kept[flag] = kept[bound];
    delete kept[bound];
  }
  return kept;
}

function orNull(schema: JsonObject): JsonObject {
  if (schema.type === undefined || ["allOf", "anyOf", "oneOf", "const"].some((key) => key in schema)) {
    return Object.keys(schema).every((key) => key === "description") ? schema : { anyOf: [schema, { type: "null" }] };
  }
  const choices = Array.isArray(schema.enum) && { enum: unique([...schema.enum, null]) };
  return { ...schema, type: unique([...typesOf(schema), "null"]), ...choices };
}

/** Turns the schema of a request into JSON Schema 2020-12 that stands alone. */
export class InputSchema {
  readonly defs: JsonObject = {};
  /** The `$ref`s that lead outside the document, or nowhere. */
  readonly unknownRefs: string[] = [];
  isCut = false;
  readonly #root: JsonObject;
  readonly #open: string[] = [];
  readonly #defNames = new Map<string, string>();
  readonly #taken = new Set<string>();
  #count = 0;

  constructor(root: JsonObject) {
    this.#root = root;
  }

  convert(schema: JsonObject): JsonObject {
    this.#count++;
    const { allOf, ...own } = mapSubschemas(this.#writable(schema), (each) => this.convert(each));
    const target = typeof schema.$ref === "string" ? [this.#target(schema.$ref)] : [];
    const joined = joinSchemas([...target, ...listAt(allOf).filter(isObject), own]);
    // The alternatives of a `oneOf` often overlap where a discriminator tells them apart, and then none would pass.
    if (joined.oneOf && schema.discriminator && !joined.anyOf) {
      joined.anyOf = joined.oneOf;
      delete joined.oneOf;
    }
    if (joined.required) {
      const shape = Shape.of(this.#root, schema);
      joined.required = listAt(joined.required).filter((name) => shape.at(String(name)).get("readOnly") !== true);
      if (joined.required.length === 0) delete joined.required;
    }
    return schema.nullable === true || schema["x-nullable"] === true ? orNull(joined) : joined;
  }

  #writable(schema: JsonObject): JsonObject {
    const kept = ownKeywords(schema);
    if (kept.required) kept.required = unique(listAt(kept.required).map(String));
    if (!isObject(kept.properties)) return kept;
    const properties = kept.properties;
    const isWritable = (name: string): boolean => {
      const shape = Shape.of(this.#root, properties[name]);
      const isFile = shape.get("format") === "binary";
      return isSchema(properties[name] ?? null) && shape.get("readOnly") !== true && !isFile;
    };
    return { ...kept, properties: filterKeys(properties, isWritable) };
  }

  /** A shared schema is written out where it is used. One that holds itself goes under `$defs` as well. */
  #target(ref: string): JsonObject {
    const target = resolveRef(this.#root, ref);
    if (!isObject(target)) {
      this.unknownRefs.push(ref);
      return {};
    }
    if (this.#open.includes(ref) && !this.#defNames.has(ref)) {
      this.#defNames.set(ref, claim(this.#taken, ref.slice(ref.lastIndexOf("/") + 1).replace(/\W/g, "_")));
    }
    if (this.#defNames.has(ref)) return { $ref: `#/$defs/${this.#defNames.get(ref)}` };
    if (this.#open.length > 0 && (this.#count > MOST_SCHEMAS || this.#open.length >= DEEPEST_REFS)) {
      this.isCut = true;
      return {};
    }
    this.#open.push(ref);
    const converted = this.convert(target);
    this.#open.pop();
    const name = this.#defNames.get(ref);
    if (name) this.defs[name] = converted;
    return converted;
  }
}
