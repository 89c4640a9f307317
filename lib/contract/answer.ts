import { Problem } from "@/lib/platform/errors";
import { isObject, type Json, type JsonObject, stringifyJson } from "@/lib/platform/json";
import type { AppAnswer, Dialect, Operation, Resource } from "./catalog";
import { dropHidden } from "./hidden";
import { collect, valueAt } from "./values";

const LONGEST_MESSAGE = 1000;
const MESSAGE_KEYS = ["message", "error_description", "detail", "error", "errors", "title"];

function relatedIds(relationship: Json | undefined): Json | undefined {
  const linkage = isObject(relationship) ? relationship.data : undefined;
  return linkage === undefined ? undefined : valueAt(linkage, Array.isArray(linkage) ? "/*/id" : "/id");
}

/** A JSON:API resource object as a flat record, with the ids of what it relates to. Other records stay as they are. */
export function flatten(http: Dialect, record: JsonObject): JsonObject {
  if (http.format !== "jsonapi" || typeof record.type !== "string") return record;
  const relationships = isObject(record.relationships) ? record.relationships : {};
  return {
    ...collect(["id"], () => record.id),
    ...(isObject(record.attributes) ? record.attributes : {}),
    ...collect(Object.keys(relationships), (name) => relatedIds(relationships[name])),
  };
}

/** The raw records of an answer that should hold a list of them at `at`. */
export function unwrapRecords(operation: Operation, at: string, { body }: AppAnswer): JsonObject[] {
  const found = valueAt(body, at);
  // Some Apps answer an empty list with null, or leave its key out of an otherwise empty object.
  if (found === null || (at !== "" && isObject(body) && Object.keys(body).length === 0)) return [];
  if (Array.isArray(found) && found.every(isObject)) return found.map((record) => flatten(operation.http, record));
  const fault = `The App's answer for ${operation.name} holds no list of records at "${at}".`;
  throw new Problem("app_error", `${fault} Ask the App's author to check records_at in the Contract.`);
}

function wordsOf(value: Json | undefined): string {
  if (value === undefined || value === null || typeof value === "boolean") return "";
  if (Array.isArray(value)) return value.map(wordsOf).filter(Boolean).join("; ");
  if (!isObject(value)) return String(value).trim();
  const said = [...new Set(MESSAGE_KEYS.map((key) => wordsOf(value[key])).filter(Boolean))];
  if (said.length === 0) return Object.keys(value).length > 0 ? stringifyJson(value) : "";
  return `${typeof value.field === "string" ? `${value.field}: ` : ""}${said.join(": ")}`;
}

/** The App's own words about an error. Empty when it gave none. */
export function errorMessage(resource: Resource, operation: Operation, answer: AppAnswer): string {
  // An error page is markup for a browser, and says no more than its status.
  if (typeof answer.body === "string" && /^\s*<(!doctype|html)/i.test(answer.body)) return "";
  const body = dropHidden(resource.dropped, answer.body);
  const words = wordsOf(valueAt(body, operation.http.error_at ?? "")) || wordsOf(body);
  if (words.length <= LONGEST_MESSAGE) return words;
  return `${words.slice(0, LONGEST_MESSAGE - 1).replace(/\p{Surrogate}$/u, "")}…`;
}
