import { resolveRef, typesOf } from "@/lib/contract/schema/json-schema";
import { unique } from "@/lib/contract/values";
import { snake } from "@/lib/importer/words";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";
import { listAt, objectAt, textAt } from "./loose-json";

const shapes = new WeakMap<JsonObject, Shape>();
const NOTHING: JsonObject = {};

/** All that a schema says of its value, as one flat view. Members are read on demand, so cycles do no harm. */
export class Shape {
  /** The names of the shared schemas that it is made of, its own first. */
  readonly names: string[] = [];
  readonly #root: JsonObject;
  /** The schemas that apply to the value itself, through `$ref`, `allOf`, `oneOf` and `anyOf`. */
  readonly #parts: JsonObject[];
  #properties: Map<string, Shape> | undefined;
  #spellings: Map<string, string> | undefined;

  private constructor(root: JsonObject, schema: JsonObject) {
    const parts = new Set([schema]);
    for (const part of parts) {
      if (typeof part.$ref === "string") this.names.push(part.$ref.slice(part.$ref.lastIndexOf("/") + 1));
      const applied = [resolveRef(root, part.$ref), ...["allOf", "oneOf", "anyOf"].flatMap((key) => listAt(part[key]))];
      for (const each of applied) if (isObject(each)) parts.add(each);
    }
    this.#root = root;
    this.#parts = [...parts];
  }

  static of(root: JsonObject, schema: Json | undefined): Shape {
    const key = isObject(schema) ? schema : NOTHING;
    const shape = shapes.get(key) ?? new Shape(root, key);
    shapes.set(key, shape);
    return shape;
  }

  /** The shape that an example, or a real answer, shows. */
  static ofValue(value: Json): Shape {
    return Shape.of(NOTHING, schemaOfValue(value));
  }

  /** The first value that any of its parts gives for a keyword. */
  get(keyword: string): Json | undefined {
    return this.#parts.find((part) => part[keyword] !== undefined)?.[keyword];
  }

  get types(): string[] {
    const stated = this.#parts.flatMap(typesOf).map(String);
    const implied = this.get("properties") ? ["object"] : this.get("items") ? ["array"] : [];
    return unique([...stated, ...implied]).filter((type) => type !== "null");
  }

  /** "unknown" where the schema does not say. */
  get type(): string {
    return this.types[0] ?? "unknown";
  }

  get isScalar(): boolean {
    return this.type !== "object" && this.type !== "array";
  }

  get isNullable(): boolean {
    return this.#parts.some(
      (part) => part.nullable === true || part["x-nullable"] === true || typesOf(part).includes("null"),
    );
  }

  get description(): string {
    return textAt(this.get("description"));
  }

  /** The values that it lists, as an `enum` or a `const`. */
  get choices(): Json[] {
    const listed = this.#parts.flatMap((part) => (part.const === undefined ? listAt(part.enum) : [part.const]));
    return unique(listed).filter((choice) => typeof choice !== "object");
  }

  get items(): Shape {
    return this.#joined(this.#parts.map((part) => part.items).filter(isObject));
  }

  get properties(): ReadonlyMap<string, Shape> {
    if (this.#properties) return this.#properties;
    const found = new Map<string, Json[]>();
    for (const [name, schema] of this.#parts.flatMap((part) => Object.entries(objectAt(part.properties)))) {
      found.set(name, [...(found.get(name) ?? []), schema]);
    }
    this.#properties = new Map([...found].map(([name, schemas]) => [name, this.#joined(schemas)]));
    return this.#properties;
  }

  /** The real name of the first of these properties that it has, however either is spelled. */
  find(...names: string[]): string | undefined {
    this.#spellings ??= new Map([...this.properties.keys()].reverse().map((name) => [spelling(name), name]));
    return names.map((name) => (this.properties.has(name) ? name : this.#spellings?.get(spelling(name)))).find(Boolean);
  }

  /** The shape of a property, which is unknown where there is none. */
  at(...path: readonly string[]): Shape {
    const step = (shape: Shape, name: string): Shape =>
      name === "*" ? shape.items : (shape.properties.get(name) ?? Shape.of(NOTHING, NOTHING));
    return path.reduce(step, this);
  }

  /** Whether both describe one kind of record. */
  isLike(other: Shape): boolean {
    if (this.names[0] !== undefined && this.names[0] === other.names[0]) return true;
    const shared = [...this.properties.keys()].filter((name) => other.properties.has(name)).length;
    return shared >= 2 && shared >= 0.8 * Math.min(this.properties.size, other.properties.size);
  }

  #joined(schemas: Json[]): Shape {
    return Shape.of(this.#root, schemas.length > 1 ? { allOf: schemas } : schemas[0]);
  }
}

const spelling = (name: string): string => snake(name).replaceAll("_", "");

function schemaOfValue(value: Json): JsonObject {
  if (Array.isArray(value)) return { type: "array", items: { anyOf: value.slice(0, 20).map(schemaOfValue) } };
  if (isObject(value)) {
    const properties = Object.entries(value).map(([name, member]) => [name, schemaOfValue(member)]);
    return { type: "object", properties: Object.fromEntries(properties) };
  }
  if (value === null) return { type: "null" };
  if (typeof value === "boolean") return { type: "boolean" };
  if (typeof value !== "string") return { type: Number.isInteger(Number(value)) ? "integer" : "number" };
  if (/^\d{4}-\d\d-\d\dT\d\d:/.test(value)) return { type: "string", format: "date-time" };
  return /^(https?:\/)?\//.test(value) ? { type: "string", format: "uri" } : { type: "string" };
}
