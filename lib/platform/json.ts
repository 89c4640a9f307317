import { parse, stringify } from "lossless-json";
import { excessOf, quoteLongIntegers } from "./json-text";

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

/** No other number can be rounded to another integer, or to infinity. */
const MAY_HOLD_LARGE_NUMBER = /\d{16}|\d[eE]\+?\d{3}/;
const LOCATE_FAULTS_BELOW = 256 * 1024;

function parseRounding(text: string): Json {
  try {
    return JSON.parse(text);
  } catch (error) {
    // This parser always names the position, but takes 30 bytes of memory for each character of a string.
    if (text.length < LOCATE_FAULTS_BELOW) parse(text, null, { onDuplicateKey: () => undefined });
    throw error;
  }
}

/** `quoted` is the same JSON with its long integers as strings. */
function restoreIntegers(value: Json, quoted: Json | undefined): Json {
  if (typeof value === "number") {
    if (!Number.isFinite(value)) throw new SyntaxError("A number is too large to hold");
    return typeof quoted === "string" && !Number.isSafeInteger(value) ? BigInt(quoted) : value;
  }
  if (typeof value !== "object" || value === null) return value;
  const members = value as JsonObject;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    members[key] = restoreIntegers(members[key] as Json, (quoted as JsonObject)[key]);
  }
  return value;
}

/** Throws a SyntaxError, which names the position of the fault where it can. */
export function parseJson(text: string): Json {
  const value = parseRounding(text);
  return MAY_HOLD_LARGE_NUMBER.test(text) ? restoreIntegers(value, JSON.parse(quoteLongIntegers(text))) : value;
}

/** For Apps and for storage: large integers stay numbers. */
export function stringifyJson(value: Json): string {
  return stringify(value) as string;
}

/** For agents and browsers, which would round a large integer: those become strings. */
export function stringifyForClient(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    // A replacer makes it several times slower, and few values hold a bigint.
    return JSON.stringify(value, (_key, member) => (typeof member === "bigint" ? member.toString() : member));
  }
}

export function nestsDeeperThan(text: string, nesting: number): boolean {
  return excessOf(text, { nesting, values: Number.POSITIVE_INFINITY }) !== null;
}
