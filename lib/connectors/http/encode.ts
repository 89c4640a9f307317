import type { Dialect, Operation, Resource, Target } from "@/lib/contract/catalog";
import { paramValue, typedValue } from "@/lib/contract/records/target";
import type { DeclaredQuery } from "@/lib/contract/schema/contract";
import { bodyParams, fillTemplate, wholeParam } from "@/lib/contract/template";
import { filterKeys, textOf, valueAt, withValueAt } from "@/lib/contract/values";
import { pointer } from "@/lib/platform/errors";
import { isObject, type Json, type JsonObject, own, stringifyJson } from "@/lib/platform/json";
import { type AppRequest, charsetOf } from "@/lib/upstream/messages";

type Pairs = AppRequest["query"];

export function buildPath(resource: Resource, template: string, target: Target, others?: JsonObject): string {
  return fillTemplate(template, (param) => encodeURIComponent(paramValue(resource, target, param, others)));
}

function pairsOf(name: string, value: Json, arrays: Dialect["array_params"]): Pairs {
  if (isObject(value))
    return Object.entries(value).flatMap(([key, member]) => pairsOf(`${name}[${key}]`, member, arrays));
  if (!Array.isArray(value)) return [[name, textOf(value) ?? ""]];
  if (value.some((item) => typeof item === "object" && item !== null)) {
    return value.flatMap((item, at) => pairsOf(`${name}[${at}]`, item, arrays));
  }
  const items = value.map((item) => textOf(item) ?? "");
  if (arrays === "comma") return [[name, items.join(",")]];
  return items.map((item) => [arrays === "brackets" && !name.endsWith("[]") ? `${name}[]` : name, item]);
}

/** Values as query parameters. A null or an empty list is left out. */
export function encodeQuery(values: JsonObject, http: Dialect): Pairs {
  return Object.entries(values).flatMap(([name, value]) =>
    value === null || (Array.isArray(value) && value.length === 0) ? [] : pairsOf(name, value, http.array_params),
  );
}

/** A query of the Contract, with its parameters filled. */
export function fillQuery(resource: Resource, query: DeclaredQuery, target: Target, others?: JsonObject): JsonObject {
  const fill = (value: Json): Json => {
    if (Array.isArray(value)) return value.map(fill);
    const whole = wholeParam(value);
    if (whole) return typedValue(resource, target, whole, others);
    return typeof value === "string"
      ? fillTemplate(value, (param) => String(typedValue(resource, target, param, others)))
      : value;
  };
  return Object.fromEntries(Object.entries(query).map(([name, value]) => [name, fill(value)]));
}

/** The parameters of a declared body, filled, by their JSON Pointers. */
export function bodyValues(resource: Resource, declared: JsonObject, target: Target): JsonObject {
  return Object.fromEntries(bodyParams(declared).map((param) => [param.at, typedValue(resource, target, param)]));
}

/** A copy of a body with values at JSON Pointers. */
export function withValues(body: Json, values: JsonObject): Json {
  return Object.entries(values).reduce((result, [at, value]) => withValueAt(result, at, value), body);
}

function formText(values: Json, http: Dialect): string {
  const pairs = Object.entries(values ?? {}).flatMap(([name, value]) => {
    const encoded = pairsOf(name, value, http.array_params);
    // A form cannot spell an empty list, and leaving the field out would not clear it.
    return encoded.length > 0 ? encoded : pairsOf(name, [null], http.array_params);
  });
  return new URLSearchParams(pairs).toString();
}

function jsonApiDocument(resource: Resource, http: Dialect, values: JsonObject, id: string | null): Json {
  const relatedType = (name: string): string | undefined => resource.fields.get(name)?.declared.relationship;
  const linkage = (type: string, value: Json): Json => {
    if (Array.isArray(value)) return value.map((item) => linkage(type, item));
    const related = textOf(value);
    return related === null ? value : { type, id: related };
  };
  const relationships = Object.entries(values).flatMap(([name, value]) => {
    const type = relatedType(name);
    return type ? [[name, { data: linkage(type, value) }]] : [];
  });
  return {
    data: {
      type: http.jsonapi_type ?? resource.key,
      ...(id === null ? {} : { id }),
      attributes: filterKeys(values, (name) => !relatedType(name)),
      ...(relationships.length > 0 ? { relationships: Object.fromEntries(relationships) } : {}),
    },
  };
}

export function jsonBody(value: Json, contentType = "application/json"): AppRequest["body"] {
  return { contentType, text: stringifyJson(value) };
}

/** The JSON Patch (RFC 6902) that writes these values. A version is tested, not written. */
function jsonPatch(resource: Resource, operation: Operation, values: JsonObject, current: JsonObject | null): Json {
  const { kind, http, versionField, markerField } = operation;
  const steps = Object.entries(values).flatMap<JsonObject>(([name, value]): JsonObject | JsonObject[] => {
    const path = http.body_at + pointer(name);
    const { read_at: readAt, absent_when_unset } = resource.fields.get(name)?.declared ?? {};
    if (name === versionField) return { op: "test", path: readAt ?? path, value };
    if (value === null && absent_when_unset && kind !== "create") return { op: "remove", path };
    const held = current && valueAt(current, readAt ?? pointer(name));
    if (http.patch_items && Array.isArray(value) && Array.isArray(held) && value.length === held.length)
      return value.map((item, at) => ({ op: "replace", path: `${path}/${at}`, value: item }));
    // "replace" fails on a member that is absent, and some Apps know nothing else.
    const isAbsent = current ? held === undefined : kind === "create" || name === markerField;
    return { op: isAbsent ? "add" : "replace", path, value };
  });
  return [...steps.filter(({ op }) => op === "test"), ...steps.filter(({ op }) => op !== "test")];
}

/** `current` is the raw record, where it has been read. */
export function encodeBody(
  resource: Resource,
  operation: Operation,
  values: JsonObject,
  { id, current }: { id: string | null; current: JsonObject | null },
): AppRequest["body"] {
  const { http, bodyField } = operation;
  const content = bodyField === null ? values : own(values, bodyField);
  if (content === undefined) return null;
  const wrapped = withValueAt(undefined, http.body_at, content);
  switch (http.format) {
    case "json":
      return jsonBody(wrapped, http.content_type);
    case "json_patch":
      return jsonBody(
        jsonPatch(resource, operation, values, current),
        http.content_type ?? "application/json-patch+json",
      );
    case "form":
      return { contentType: "application/x-www-form-urlencoded", text: formText(wrapped, http) };
    case "jsonapi":
      return jsonBody(jsonApiDocument(resource, http, values, id), http.content_type ?? "application/vnd.api+json");
  }
}

/**
 * Bodies are sent as UTF-8. JSON can escape all that is not ASCII, and then reads the same in nearly every charset. Where
 * the request names none, an App is likely to read in the one that it has `answeredIn`.
 */
export function inDeclaredCharset(request: AppRequest, answeredIn?: string): AppRequest {
  const { body } = request;
  const charset = charsetOf(body?.contentType) ?? answeredIn;
  if (!body || !charset || /^utf-?8$/i.test(charset)) return request;
  const text = body.text.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  // These spell even ASCII in another way, so the header must say what is really sent.
  const contentType = /^(utf|ucs)/i.test(charset) ? body.contentType.replace(charset, "utf-8") : body.contentType;
  return { ...request, body: { contentType, text } };
}
