import { resolveRef } from "@/lib/contract/schema/json-schema";
import { pointer } from "@/lib/platform/errors";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";

/** What has been typed for a number or as JSON, which need not be one until the form is sent. */
export class Typed {
  readonly as: "number" | "json";
  readonly text: string;

  constructor(as: Typed["as"], text: string) {
    this.as = as;
    this.text = text;
  }
}

/** An input while it is edited. What was not touched stays as the agent wrote it, line endings and all. */
export type Edited = Json | Typed | Edited[] | { [key: string]: Edited };

/** The control for one value of an input. */
export type Shape = { description?: string; nullable: boolean } & (
  | { control: "text" | "date" | "number" | "json" }
  | { control: "choice"; choices: Json[] }
  | { control: "list"; items: Json | undefined }
  | { control: "fields"; properties: JsonObject; required: Json[] }
);

/** A schema with all that it takes in by `$ref` and `allOf`. A Set is walked as it grows, and never meets one twice. */
function flatten(root: JsonObject, schema: Json | undefined): JsonObject {
  const parts = new Set([schema].filter(isObject));
  for (const part of parts)
    for (const more of [resolveRef(root, part.$ref), part.allOf].flat()) if (isObject(more)) parts.add(more);
  const all = [...parts].reverse();
  const properties = Object.assign({}, ...all.map((part) => part.properties));
  return Object.assign({}, ...all, { properties, required: all.flatMap((part) => part.required ?? []) });
}

export function shapeOf(root: JsonObject, schema: Json | undefined, value: Edited | undefined): Shape {
  const outer = flatten(root, schema);
  const choices = outer.anyOf ?? outer.oneOf;
  const options = Array.isArray(choices) && !outer.type ? choices.map((option) => flatten(root, option)) : [outer];
  const [only = outer, ...others] = options.filter((option) => option.type !== "null");
  const nullable = options.some((option) => [option.type].flat().includes("null") || option.nullable === true);
  const base = { nullable, description: typeof outer.description === "string" ? outer.description : undefined };
  const [type, ...otherTypes] = [only.type ?? []].flat().filter((each) => each !== "null");
  // A whole input is an object whatever else its schema says of it.
  if (schema === root) {
    const properties = Object.assign({}, outer.properties, ...options.map((option) => option.properties));
    return { ...base, control: "fields", properties, required: outer.required as Json[] };
  }
  const isReference = isObject(value) && Object.hasOwn(value, "$step");
  if (isReference || (value instanceof Typed && value.as === "json") || others.length + otherTypes.length > 0)
    return { ...base, control: "json" };

  const listed = type === "boolean" ? [true, false] : only.enum;
  if (Array.isArray(listed))
    return { ...base, control: "choice", choices: [...new Set([...listed, ...(nullable ? [null] : [])])] };
  if (type === "string") return { ...base, control: only.format === "date" ? "date" : "text" };
  if (type === "integer" || type === "number") return { ...base, control: "number" };
  if (type === "array") return { ...base, control: "list", items: only.items };
  const { properties, required } = only as { properties: JsonObject; required: Json[] };
  if (Object.keys(properties).length > 0) return { ...base, control: "fields", properties, required };
  return { ...base, control: typeof value === "string" ? "text" : "json" };
}

/** What a field or an item starts as when it is added. */
export function blankOf(root: JsonObject, schema: Json | undefined, depth = 0): Edited {
  const shape = shapeOf(root, schema, undefined);
  if (shape.control === "choice") return shape.choices[0] ?? null;
  if (shape.control === "list") return [];
  if (shape.control === "number" || shape.control === "json") return new Typed(shape.control, "");
  if (shape.control !== "fields") return "";
  // A schema may require itself.
  const names = depth < 3 ? shape.required.map(String) : [];
  return Object.fromEntries(names.map((name) => [name, blankOf(root, shape.properties[name], depth + 1)]));
}

function parse({ as, text }: Typed): Json | undefined {
  // The server takes a large integer as a string, where a number would be rounded here.
  if (as === "number" && /^-?\d+$/.test(text.trim()) && !Number.isSafeInteger(Number(text))) return text.trim();
  if (as === "number") return text.trim() !== "" && Number.isFinite(Number(text)) ? Number(text) : undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The input to send. What cannot be read goes into `faults` by its JSON Pointer. The rest is for the server to judge. */
export function toJson(edited: Edited, faults: Map<string, string>, path = ""): Json {
  if (Array.isArray(edited)) return edited.map((item, at) => toJson(item, faults, path + pointer(at)));
  if (typeof edited !== "object" || edited === null) return edited;
  if (!(edited instanceof Typed))
    return Object.fromEntries(
      Object.entries(edited).map(([key, part]) => [key, toJson(part, faults, path + pointer(key))]),
    );
  const value = parse(edited);
  if (value === undefined) faults.set(path, edited.as === "number" ? "Enter a number." : "Enter valid JSON.");
  return value ?? null;
}
