import type { DeclaredHttp } from "@/lib/contract/schema/contract";
import { propertiesOf, typesOf } from "@/lib/contract/schema/json-schema";
import { filterKeys } from "@/lib/contract/values";
import type { Body } from "@/lib/importer/openapi/document/endpoints";
import { findRecord, findWrapped, type Held, sharesFields } from "@/lib/importer/shapes/envelope";
import { InputSchema } from "@/lib/importer/shapes/input-schema";
import { joinSchemas } from "@/lib/importer/shapes/join-schemas";
import { isResourceObject, relationshipsOf, typeOf } from "@/lib/importer/shapes/json-api";
import { listAt, objectAt } from "@/lib/importer/shapes/loose-json";
import { isSecret } from "@/lib/importer/shapes/secrets";
import type { Shape } from "@/lib/importer/shapes/shape";
import { compact } from "@/lib/importer/words";
import { pointer } from "@/lib/platform/errors";
import { isObject, type JsonObject } from "@/lib/platform/json";

/** What a write takes, and how that is sent. */
export interface Input {
  readonly schema: JsonObject;
  /** Of the object that holds the input's fields. */
  readonly shape: Shape;
  readonly http: DeclaredHttp;
  readonly guesses: readonly string[];
  /** The property that holds a body which is no object. */
  readonly bodyField?: string;
}

/** Why an operation cannot be in a Contract. */
export type Unfit = { readonly reason: string };

function arrayStyle({ encoding, shape }: Body): DeclaredHttp["array_params"] {
  const lists = [...shape.properties].filter(([, each]) => each.type === "array");
  const styles = lists.map(
    ([name, list]) => ({ collectionFormat: list.get("collectionFormat"), ...objectAt(encoding[name]) }) as JsonObject,
  );
  if (Object.values(encoding).some((each) => objectAt(each).style === "deepObject")) return "brackets";
  return styles.some((each) => each.explode === false || each.collectionFormat === "csv") ? "comma" : "repeat";
}

/** Apps pass over a field that they do not know, so a misspelt one would be approved and then do nothing. */
function closed(schema: JsonObject): JsonObject {
  const object = {
    type: "object",
    ...filterKeys(schema, (keyword) => keyword !== "type" && keyword !== "description"),
  };
  if ("additionalProperties" in object || propertiesOf(object).length === 0) return object;
  const hasAlternatives = ["oneOf", "anyOf", "allOf", "if", "$ref"].some((keyword) => keyword in object);
  return { ...object, [hasAlternatives ? "unevaluatedProperties" : "additionalProperties"]: false };
}

/** An optional body is often written as "this, or null". */
function withoutNull(schema: JsonObject): JsonObject {
  const { anyOf, ...rest } = schema;
  const others = listAt(anyOf).filter((each) => objectAt(each).type !== "null");
  return others.length === 1 ? joinSchemas([objectAt(others[0]), rest]) : schema;
}

const member = (schema: JsonObject, name: string): JsonObject =>
  withoutNull(objectAt(name === "*" ? schema.items : objectAt(schema.properties)[name]));

function jsonApiInput(data: Shape, schema: JsonObject): Omit<Input, "guesses"> {
  const related = [...relationshipsOf(data)].map(([name, relationship]) => [name, relationship.schema]);
  const required = listAt(member(schema, "relationships").required);
  const relationships = compact({ properties: Object.fromEntries(related), required });
  return {
    schema: joinSchemas([member(schema, "attributes"), relationships]),
    shape: data.at("attributes"),
    http: compact({ format: "jsonapi", jsonapi_type: typeOf(data) }),
  };
}

/** The record that a create or an update writes. */
export type Written = { readonly noun: string; readonly shape: Shape };

/** Where a body holds the record's fields. Its only member is a wrapper, unless the record has a field of that name. */
export function fieldsIn({ shape }: Body, record: Written | null): Held {
  if (!record) return { at: [], shape };
  if (shape.type === "array") return { at: ["*"], shape: shape.items };
  const [name = "", ...others] = shape.properties.keys();
  const sole = others.length === 0 && !record.shape.find(name) ? findRecord(shape, record.noun) : null;
  return (sole?.at.length ? sole : findWrapped(shape, record.noun, record.shape)) ?? { at: [], shape };
}

export function isJsonPatch({ mediaType, shape }: Body): boolean {
  const { properties } = shape.items;
  if (properties.size > 0) return properties.has("op") && properties.has("path");
  return mediaType.includes("json-patch") && shape.properties.size === 0;
}

/** A JSON Patch says nothing of fields, so they are those that its `path` lists, else those of the record. */
function jsonPatchInput(root: JsonObject, { shape, mediaType }: Body, record: Shape): Input {
  const converter = new InputSchema(root);
  const paths = shape.items.at("path").choices.flatMap((path) => /^\/([^/~]+)$/.exec(String(path))?.[1] ?? []);
  const isWritable = (name: string): boolean =>
    record.at(name).get("readOnly") !== true && !/^(id$|[$_@])/.test(name) && !isSecret(name, record.at(name));
  const names = paths.length > 0 ? paths : [...record.properties.keys()].filter(isWritable);
  const described = objectAt(record.get("properties"));
  const schemaOf = (name: string): JsonObject =>
    isObject(described[name])
      ? converter.convert(described[name])
      : (compact({ type: record.at(name).types }) as JsonObject);
  const properties = Object.fromEntries(names.map((name) => [name, schemaOf(name)]));
  const isOpen = paths.length === 0 && Boolean(record.get("additionalProperties"));
  const type = mediaType.replace(/;.*/, "").trim();
  const byItem = /\/\d+$/.test(String(shape.items.at("path").get("example")));
  return {
    schema: {
      ...closed({ properties, ...(isOpen && { additionalProperties: true }) }),
      ...compact({ $defs: converter.defs }),
    },
    shape: record,
    http: compact({
      format: "json_patch",
      body_at: "",
      patch_items: byItem || undefined,
      content_type: type === "application/json" ? type : undefined,
    }),
    guesses: [
      ...(paths.length > 0
        ? []
        : ["It takes a JSON Patch, so each field that is not read-only is taken to be writable."]),
      ...(byItem ? ["Its example patches one item of a list, so lists are patched item by item."] : []),
    ],
  };
}

function unwrapped(body: Body, schema: JsonObject, record: Written | null): Omit<Input, "guesses"> {
  if (isResourceObject(body.shape.at("data"))) return jsonApiInput(body.shape.at("data"), member(schema, "data"));
  const { at, shape } = fieldsIn(body, record);
  const isForm = !/json|\*/.test(body.mediaType);
  const mediaType = body.mediaType.replace(/;.*/, "").trim();
  return {
    schema: at.reduce(member, schema),
    shape,
    http: compact({
      format: isForm ? "form" : "json",
      body_at: pointer(...at.map((name) => (name === "*" ? "0" : name))),
      array_params: isForm ? arrayStyle(body) : undefined,
      content_type: /^application\/[\w.-]+\+json$/.test(mediaType) ? mediaType : undefined,
    }),
  };
}

/** Without a record, any wrapper is left in the input. */
export function inputOf(root: JsonObject, body: Body, record: Written | null): Input | Unfit {
  if (!/json|\*$|form/.test(body.mediaType))
    return { reason: `Its body is ${body.mediaType}, and not JSON or a form.` };
  const members = [...body.shape.properties];
  const isFile = ([, each]: [string, Shape]): boolean =>
    (each.type === "array" ? each.items : each).get("format") === "binary";
  if (body.mediaType.startsWith("multipart") && members.some(isFile)) return { reason: "It uploads a file." };

  if (record && isJsonPatch(body)) return jsonPatchInput(root, body, record.shape);

  const converter = new InputSchema(root);
  const whole = withoutNull(converter.convert(objectAt(body.schema)));
  const [unknownRef] = converter.unknownRefs;
  if (unknownRef && members.length === 0)
    return { reason: `Its body is described by ${unknownRef}, which is not in the document.` };
  const types = body.shape.types.length > 0 ? body.shape.types : typesOf(whole);
  const isObjectBody = types.length === 0 || types.includes("object");
  const holdsRecord = record !== null && sharesFields(body.shape.items, record.shape);
  if (
    !isObjectBody &&
    !holdsRecord &&
    (record || !/json|\*/.test(body.mediaType) || body.shape.get("format") === "binary")
  )
    return { reason: `Its body is of type ${types[0]}, and an input is an object.` };

  const bodyField = isObjectBody || holdsRecord ? undefined : types[0] === "array" ? "items" : "value";
  const described = bodyField ? { properties: { [bodyField]: whole }, required: [bodyField] } : whole;
  const { schema, shape, http } = unwrapped(body, described, record);
  const [wrapper] = fieldsIn(body, record).at;
  const unsent = wrapper === undefined ? [] : members.map(([name]) => name).filter((name) => name !== wrapper);
  const secret = listAt(schema.required).find((name) => isSecret(String(name), shape.at(String(name))));
  if (secret) return { reason: `It needs "${secret}", which looks like a secret. A Plan would store and show it.` };
  const guesses = [
    body.mediaType.startsWith("multipart") && "It takes multipart with no file, and is sent a plain form.",
    converter.isCut && "Its schema is vast, so its deepest parts are left for the App to check.",
    unsent.length > 0 && `Its record goes in "${wrapper}", so it is sent without ${unsent.join(", ")}.`,
    !isObject(schema.properties) && members.length === 0 && "Its body is not described, so any input is let through.",
  ];
  return {
    schema: { ...closed(schema), ...compact({ $defs: converter.defs }) },
    shape,
    http,
    bodyField,
    guesses: guesses.filter((each) => each !== false),
  };
}
