import { randomUUID } from "node:crypto";
import { type Json, stringifyJson } from "@/lib/platform/json";
import { excessOf, quoteLongIntegers } from "@/lib/platform/json-text";
import type { Limits } from "@/lib/platform/limits";

// The client library would round an integer beyond 2^53, and so name another record. While a message is in its hands,
// such an integer is a string with a prefix that nobody else knows.

const PREFIX = `integer-${randomUUID()}:`;
const QUOTED = new RegExp(`"${PREFIX}(-?\\d+)"`, "g");

/** JSON from a server, fit for the library to parse. Throws a RangeError past a limit. */
export function textForClient(json: string, limits: Limits): string {
  if (excessOf(json, { nesting: limits.document_nesting, values: limits.document_values }))
    throw new RangeError("Past a limit");
  return /\d{16}/.test(json) ? quoteLongIntegers(json, PREFIX) : json;
}

export function valueForClient<Value extends Json>(value: Value): Value {
  return JSON.parse(quoteLongIntegers(stringifyJson(value), PREFIX));
}

/** JSON or a header from the library, with its integers as they were. */
export function textFromClient(text: string): string {
  return text.replace(QUOTED, "$1").replaceAll(PREFIX, "");
}
