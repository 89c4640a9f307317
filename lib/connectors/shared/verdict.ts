import type { Operation, Resource } from "@/lib/contract/catalog";
import { canonicalText, valueAt } from "@/lib/contract/values";
import { pointer } from "@/lib/platform/errors";
import { isObject, type Json, own } from "@/lib/platform/json";

// Whether an answer that the protocol calls a success says yes or no.

/** What the Contract's success condition makes of an answer. Null where there is none, or the answer is silent on it. */
export function declaredVerdict({ http: { success } }: Pick<Operation, "http">, body: Json): boolean | null {
  if (!success) return null;
  const { at, equals = true } = success;
  const found = valueAt(body, at);
  // "No error" is said by silence, so it can never show that the answer is the App's own.
  if (equals === null) return isBlank(found) ? null : false;
  return found === undefined || body === null ? null : canonicalText(found) === canonicalText(equals);
}

function isBlank(value: Json | undefined): boolean {
  return !value || (typeof value === "object" && Object.keys(value).length === 0);
}

const FLAGS = ["ok", "success"];
const ERRORS = ["error", "errors"];
const STATUS_WORDS = new Map([
  ...["ok", "success"].map((word) => [word, true] as const),
  ...["error", "fail", "failed", "failure"].map((word) => [word, false] as const),
]);

/** `condition` is the success condition that would say so in the Contract, where the answer shows it. */
export type UsualVerdict = { isYes: boolean; condition: { at: string; equals: Json } | null };

/**
 * Reads the ways in which most APIs say yes or no. A no only casts doubt: it takes the Contract to make it a refusal.
 * A record may have an error or a status of its own, so there only a flag that is no field of it counts.
 */
export function usualVerdict(resource: Resource, body: Json, hasRecord: boolean): UsualVerdict | null {
  if (typeof body === "boolean") return hasRecord ? null : { isYes: body, condition: { at: "", equals: true } };
  if (!isObject(body)) return null;
  const isOwnField = (key: string): boolean =>
    (hasRecord || resource.idParams.length === 0) && resource.fields.has(key);
  const flag = FLAGS.find((key) => typeof own(body, key) === "boolean" && !isOwnField(key));
  if (flag) return { isYes: body[flag] === true, condition: { at: pointer(flag), equals: true } };
  if (hasRecord) return null;

  const error = ERRORS.find((key) => !isBlank(own(body, key)) && !isOwnField(key));
  if (error) return { isYes: false, condition: { at: pointer(error), equals: null } };
  const isErrorStatus = typeof body.status === "number" && body.status >= 400 && body.status < 600;
  if (isErrorStatus && typeof body.message === "string" && !isOwnField("message"))
    return { isYes: false, condition: null };
  const isYes =
    typeof body.status === "string" && !isOwnField("status") ? STATUS_WORDS.get(body.status.toLowerCase()) : undefined;
  return isYes === undefined ? null : { isYes, condition: null };
}
