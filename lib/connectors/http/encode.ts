import type { Dialect, Resource, Target } from "@/lib/contract/catalog";
import { paramValue } from "@/lib/contract/records/target";
import type { DeclaredQuery } from "@/lib/contract/schema/contract";
import { fillTemplate } from "@/lib/contract/template";
import { filterKeys, nest, segmentsOf, textOf } from "@/lib/contract/values";
import { isObject, type Json, type JsonObject, stringifyJson } from "@/lib/platform/json";
import type { AppRequest } from "@/lib/upstream/messages";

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
    return typeof value === "string"
      ? fillTemplate(value, (param) => paramValue(resource, target, param, others))
      : value;
  };
  return Object.fromEntries(Object.entries(query).map(([name, value]) => [name, fill(value)]));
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

export function encodeBody(
  resource: Resource,
  http: Dialect,
  values: JsonObject,
  id: string | null,
): AppRequest["body"] {
  const wrapped = nest(segmentsOf(http.body_at), values);
  switch (http.format) {
    case "json":
      return { contentType: http.content_type ?? "application/json", text: stringifyJson(wrapped) };
    case "form":
      return { contentType: "application/x-www-form-urlencoded", text: formText(wrapped, http) };
    case "jsonapi":
      return {
        contentType: http.content_type ?? "application/vnd.api+json",
        text: stringifyJson(jsonApiDocument(resource, http, values, id)),
      };
  }
}
