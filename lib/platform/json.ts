import { isInteger, parse, stringify } from "lossless-json";

/** JSON in which an integer beyond 2^53 is a bigint, so that it survives the trip to and from an App. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A key's value, never one that the object inherits: keys such as "constructor" come from outside. */
export function own<Value>(object: Readonly<Record<string, Value>>, key: string): Value | undefined {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

function parseNumber(text: string): number | bigint {
  const value = Number(text);
  if (!Number.isFinite(value)) throw new SyntaxError("A number is too large to hold");
  return isInteger(text) && !Number.isSafeInteger(value) ? BigInt(text) : value;
}

/** Throws a SyntaxError that names the position of the fault. */
export function parseJson(text: string): Json {
  return parse(text, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue }) as Json;
}

/** For Apps and for storage: large integers stay numbers. */
export function stringifyJson(value: Json): string {
  return stringify(value) as string;
}

/** For agents and browsers, which would round a large integer: those become strings. */
export function stringifyForClient(value: unknown): string {
  return JSON.stringify(value, (_key, member) => (typeof member === "bigint" ? member.toString() : member));
}

/** Whether JSON text nests deeper than `limit`. It reads the text because parsing it could exhaust the stack. */
export function nestsDeeperThan(text: string, limit: number): boolean {
  let depth = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (inString) {
      if (char === "\\") at++;
      else if (char === '"') inString = false;
    } else if (char === '"') inString = true;
    else if (char === "}" || char === "]") depth--;
    else if ((char === "{" || char === "[") && ++depth > limit) return true;
  }
  return false;
}
