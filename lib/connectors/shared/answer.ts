import type { Dialect, Operation, Resource } from "@/lib/contract/catalog";
import { dropHidden } from "@/lib/contract/hidden";
import { listedRecord } from "@/lib/contract/records/record";
import { recordId } from "@/lib/contract/records/target";
import { collect, valueAt } from "@/lib/contract/values";
import { isObject, type Json, type JsonObject, stringifyJson } from "@/lib/platform/json";

// What may be shown of an App's answer.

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

/** A result that is no single record, without what is hidden. */
export function visibleResult(resource: Resource, operation: Operation, result: Json): Json {
  const isLimited = operation.http.declared_only === true;
  const show = (value: Json): Json => {
    if (Array.isArray(value)) return value.map(show);
    if (!isObject(value)) return value;
    const flat = flatten(operation.http, value);
    if (!isLimited) return flat;
    // Records may lie at any depth of an action's answer, and each is held to its declared fields.
    if (operation.kind !== "action" || recordId(resource, flat) !== null) return listedRecord(resource, flat);
    return Object.fromEntries(Object.entries(flat).map(([key, member]) => [key, show(member)]));
  };
  return dropHidden(resource.dropped, show(result));
}

function wordsOf(value: Json | undefined): string {
  if (value === undefined || value === null || typeof value === "boolean") return "";
  if (Array.isArray(value)) return value.map(wordsOf).filter(Boolean).join("; ");
  if (!isObject(value)) return String(value).trim();
  const said = [...new Set(MESSAGE_KEYS.map((key) => wordsOf(value[key])).filter(Boolean))];
  if (said.length === 0) return Object.keys(value).length > 0 ? stringifyJson(value) : "";
  return `${typeof value.field === "string" ? `${value.field}: ` : ""}${said.join(": ")}`;
}

/** The App's own words about an error, in a body that holds nothing hidden. Empty when it gave none. */
export function errorWords(body: Json, at = ""): string {
  const words = wordsOf(valueAt(body, at)) || wordsOf(body);
  if (words.length <= LONGEST_MESSAGE) return words;
  return `${words.slice(0, LONGEST_MESSAGE - 1).replace(/\p{Surrogate}$/u, "")}…`;
}
