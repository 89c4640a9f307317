import { parseWithin } from "@/lib/http/read-json";
import { Problem } from "@/lib/platform/errors";
import { isObject, type Json, type JsonObject, own } from "@/lib/platform/json";
import type { Limits } from "@/lib/platform/limits";

/** The part of JSON Schema that the tools' arguments use. */
export interface Shape {
  type?: string;
  description?: string;
  enum?: string[];
  required?: string[];
  properties?: Record<string, Shape>;
  additionalProperties?: Shape | boolean;
  items?: Shape;
  anyOf?: Shape[];
}

/** Arguments outside an `input` are few. Millions of them would each be looked at, and each be a fault. */
const MOST_ARGUMENTS = 100_000;
const MOST_NAMES = 1_000;

type Room = { readonly limits: Limits; used: number };

function takeRoom(room: Room, count: number, ofItems = false): void {
  const { plan_steps } = room.limits;
  if (ofItems && count > plan_steps)
    throw new Problem(
      "too_large",
      `A Plan has at most ${plan_steps} Steps, and this has ${count}. Split it into several.`,
    );
  room.used += count;
  if (room.used <= Math.max(MOST_ARGUMENTS, plan_steps * 100) && count <= Math.max(MOST_NAMES, plan_steps)) return;
  const limit = `${MOST_NAMES} in one list or object and ${MOST_ARGUMENTS} in all`;
  throw new Problem("too_large", `Outside "input", the arguments are over the limit of ${limit}. Send fewer.`);
}

function parsed(text: string, room: Room): Json {
  try {
    return parseWithin(text, room.limits.request_nesting, room.limits.request_values);
  } catch (error) {
    if (error instanceof Problem) throw error;
    return text;
  }
}

function loosenObject(value: JsonObject, shape: Shape, room: Room): JsonObject {
  const { properties, additionalProperties: others, required = [] } = shape;
  takeRoom(room, Object.keys(value).length);
  const entries = Object.entries(value).flatMap(([key, member]) => {
    const inner = properties ? own(properties, key) : others;
    if (typeof inner !== "object") return [[key, member]];
    const isBlank = member === "" || (member === "null" && inner.type !== "string" && !inner.anyOf);
    const isOmitted = member === null || (isBlank && properties !== undefined && !required.includes(key));
    return isOmitted ? [] : [[key, loosen(member, inner, room)]];
  });
  const result: JsonObject = Object.fromEntries(entries);
  // Catalogs and Plans spell an operation "note.update", and models copy that.
  const prefix = typeof result.resource === "string" ? `${result.resource.split(".").at(-1)}.` : null;
  if (
    properties?.operation?.enum &&
    prefix &&
    typeof result.operation === "string" &&
    result.operation.startsWith(prefix)
  ) {
    result.operation = result.operation.slice(prefix.length);
  }
  return result;
}

/**
 * Reads arguments as models really send them, where the meaning is plain: an object as a JSON string, a number as a
 * string, a numeric id, null for an omitted option. It stops at objects of open shape, so it never changes an `input`.
 */
export function loosen(value: Json, shape: Shape, room: Room): Json {
  if (shape.anyOf) {
    // An id is a string or a "$step" reference, and either may arrive in the other's form.
    const isReference = isObject(value) || (typeof value === "string" && /^\s*\{\s*"(\$step|path)"/.test(value));
    return loosen(value, shape.anyOf.find(({ type }) => (type === "object") === isReference) ?? {}, room);
  }
  const { type } = shape;
  if (typeof value === "string" && (type === "object" || type === "array") && /^\s*[[{]/.test(value)) {
    const inner = parsed(value, room);
    return typeof inner === "string" ? value : loosen(inner, shape, room);
  }
  switch (type) {
    case "string":
      if (typeof value === "string") return shape.enum?.find((choice) => choice === value.toLowerCase()) ?? value;
      return typeof value === "bigint" || Number.isSafeInteger(value) ? String(value) : value;
    case "integer":
      return typeof value === "string" && /^\s*-?\d{1,15}\s*$/.test(value) ? Number(value) : value;
    case "boolean":
      return value === "true" || value === "false" ? value === "true" : value;
    case "array": {
      const list =
        typeof value === "string" && shape.items?.type === "string"
          ? value.split(",", MOST_ARGUMENTS).map((part) => part.trim())
          : value;
      const items = Array.isArray(list) ? list : [list];
      takeRoom(room, items.length, shape.items?.type === "object");
      return items.map((item) => loosen(item, shape.items ?? {}, room));
    }
    case "object":
      return isObject(value) && (shape.properties || shape.additionalProperties)
        ? loosenObject(value, shape, room)
        : value;
    default:
      return value;
  }
}
