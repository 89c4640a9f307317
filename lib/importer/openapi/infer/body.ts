import type { DeclaredHttp } from "@/lib/contract/schema/contract";
import { propertiesOf, typesOf } from "@/lib/contract/schema/json-schema";
import { filterKeys } from "@/lib/contract/values";
import { listAt, objectAt } from "@/lib/importer/openapi/document/document";
import type { Body } from "@/lib/importer/openapi/document/endpoints";
import { joinSchemas } from "@/lib/importer/openapi/document/join-schemas";
import type { Shape } from "@/lib/importer/openapi/document/shape";
import { compact } from "@/lib/importer/words";
import { pointer } from "@/lib/platform/errors";
import { isObject, type JsonObject } from "@/lib/platform/json";
import { findRecord, type Held } from "./envelope";
import { InputSchema } from "./input-schema";
import { isResourceObject, relationshipsOf, typeOf } from "./json-api";
import { isSecret } from "./secrets";

/** What a write takes, and how that is sent. */
export interface Input {
  readonly schema: JsonObject;
  /** Of the object that holds the input's fields. */
  readonly shape: Shape;
  readonly http: DeclaredHttp;
  readonly guesses: readonly string[];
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
  withoutNull(objectAt(objectAt(schema.properties)[name]));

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
type Written = { readonly noun: string; readonly shape: Shape };

/** A body's only member is a wrapper, unless the record has a field of that name. */
function fieldsIn({ shape }: Body, record: Written | null): Held {
  const [name = "", ...others] = shape.properties.keys();
  return record && others.length === 0 && !record.shape.find(name) ? findRecord(shape, record.noun) : { at: [], shape };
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
      body_at: pointer(...at),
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

  const converter = new InputSchema(root);
  const whole = withoutNull(converter.convert(objectAt(body.schema)));
  const [unknownRef] = converter.unknownRefs;
  if (unknownRef && members.length === 0)
    return { reason: `Its body is described by ${unknownRef}, which is not in the document.` };
  const types = body.shape.types.length > 0 ? body.shape.types : typesOf(whole);
  if (types.length > 0 && !types.includes("object"))
    return { reason: `Its body is of type ${types[0]}, and an input is an object.` };

  const { schema, shape, http } = unwrapped(body, whole, record);
  const secret = listAt(schema.required).find((name) => isSecret(String(name), shape.at(String(name))));
  if (secret) return { reason: `It needs "${secret}", which looks like a secret. A Plan would store and show it.` };
  const guesses = [
    body.mediaType.startsWith("multipart") && "It takes multipart with no file, and is sent a plain form.",
    converter.isCut && "Its schema is vast, so its deepest parts are left for the App to check.",
    !isObject(schema.properties) && members.length === 0 && "Its body is not described, so any input is let through.",
  ];
  return {
    schema: { ...closed(schema), ...compact({ $defs: converter.defs }) },
    shape,
    http,
    guesses: guesses.filter((each) => each !== false),
  };
}
