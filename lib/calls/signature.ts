import { z } from "zod";
import type { Field, Operation, Resource } from "@/lib/contract/catalog";
import { idFormat } from "@/lib/contract/records/target";
import { EFFECTS } from "@/lib/contract/schema/effects";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";
import { jsonObjectSchema } from "@/lib/platform/schemas";

export const signatureSchema = z.object({
  operation: z.string(),
  description: z.string(),
  effect: z.enum(EFFECTS),
  arguments: jsonObjectSchema.describe("A JSON Schema of an invoke's flat arguments."),
  result: jsonObjectSchema.describe("A JSON Schema of its result, as far as the Contract tells."),
});
export type Signature = z.output<typeof signatureSchema>;

/** The parent parameters that a Connection fills, and those that it may fill, where it is not yet known which it is. */
export type Filled = { readonly always: readonly string[]; readonly maybe?: readonly string[] };

type Shape = { properties: JsonObject; required: Json[]; rest: JsonObject };

const JSON_TYPES = ["string", "integer", "number", "boolean", "array", "object"];
/** The keywords of an input's schema that still mean the same once other properties stand beside its own. */
const FLATTENABLE = /^(type|properties|required|additionalProperties|title|description|\$schema|\$defs|definitions)$/;

const VERBS = {
  list: "Lists records of",
  detail: "Reads one record of",
  create: "Creates a record of",
  update: "Changes the given fields of a record of",
  delete: "Deletes a record of",
  action: "An action of",
} as const;

const PENDING_STEP = {
  type: "object",
  properties: {
    plan_id: { type: "string" },
    step: { type: "integer" },
    operation: { type: "string" },
    id: { type: "string" },
    fields: { type: "array", items: { type: "string" } },
  },
  required: ["plan_id", "step", "operation", "fields"],
  additionalProperties: false,
};

function queryShape({ list }: Resource, { kind }: Operation): Shape {
  const properties: JsonObject = {
    fields: { type: "array", items: { type: "string" }, description: "Only these fields." },
  };
  if (kind === "list") {
    const filters = [...list.filters].map(([name, { schema, description }]) => [
      name,
      { ...schema, ...(description && { description }) },
    ]);
    if (filters.length > 0)
      properties.filter = { type: "object", properties: Object.fromEntries(filters), additionalProperties: false };
    if (list.sorts.size > 0) properties.sort = { type: "string", enum: [...list.sorts.keys()] };
    if (list.searchParam) properties.search = { type: "string", description: "Text to search for." };
    properties.limit = { type: "integer", minimum: 1 };
    properties.cursor = { type: "string", description: "The next_cursor of the last result." };
  }
  return { properties, required: [], rest: { additionalProperties: false } };
}

/** A field whose name is taken goes under `input`, and so does a whole input whose schema cannot be taken apart. */
function inputShape(schema: JsonObject | null, taken: readonly string[]): Shape {
  if (!schema) return { properties: {}, required: [], rest: { additionalProperties: false } };
  const { properties, required, $defs, definitions, additionalProperties = true } = schema;
  const shared = { ...($defs && { $defs }), ...(definitions && { definitions }) } as JsonObject;
  const names = isObject(properties) ? Object.keys(properties) : [];
  const needed = Array.isArray(required) ? required : [];
  if (Object.keys(schema).every((key) => FLATTENABLE.test(key)) && !names.some((name) => taken.includes(name))) {
    return {
      properties: isObject(properties) ? properties : {},
      required: needed,
      rest: { ...shared, additionalProperties },
    };
  }
  const { $schema: _dialect, $defs: _defs, definitions: _definitions, ...input } = schema;
  return { properties: { input }, required: ["input"], rest: { ...shared, additionalProperties: false } };
}

function argumentsOf(resource: Resource, operation: Operation, { always, maybe = [] }: Filled): JsonObject {
  const parents = operation.parentParams.filter((name) => !always.includes(name));
  const address: JsonObject = Object.fromEntries(parents.map((name) => [name, { type: "string" }]));
  if (operation.takesId)
    address.id = { type: "string", description: `The ${resource.key}'s id: ${idFormat(resource)}` };
  const { properties, required, rest } =
    operation.kind === "list" || operation.kind === "detail"
      ? queryShape(resource, operation)
      : inputShape(operation.inputSchema, ["input", ...operation.parentParams, ...Object.keys(address)]);
  const needed = Object.keys(address).filter((name) => !maybe.includes(name));
  return { type: "object", properties: { ...address, ...properties }, required: [...needed, ...required], ...rest };
}

function fieldSchema({ type, label, declared }: Field): JsonObject {
  const description = declared.description ?? label;
  return {
    ...(JSON_TYPES.includes(type) && { type: declared.nullable ? [type, "null"] : type }),
    ...(declared.enum && { enum: [...declared.enum, ...(declared.nullable ? [null] : [])] as Json[] }),
    ...(description && { description }),
  };
}

function resultOf(resource: Resource, { kind }: Operation): JsonObject {
  if (kind === "action" || kind === "delete") return {};
  const fields = [...resource.fields.values()].filter(({ declared }) => !declared.write_only);
  const record = {
    type: "object",
    properties: Object.fromEntries(fields.map((field) => [field.name, fieldSchema(field)])),
  };
  if (kind !== "list") return record;
  const page = {
    records: { type: "array", items: record },
    next_cursor: { type: ["string", "null"] },
    total: { type: "integer" },
    incomplete: { type: "string" },
    pending: { type: "array", items: PENDING_STEP },
    more_pending: { type: "boolean" },
  };
  return { type: "object", properties: page, required: ["records", "next_cursor"], additionalProperties: false };
}

/** An operation as `invoke` takes and answers it. */
export function signatureOf(resource: Resource, operation: Operation, filled: Filled): Signature {
  return {
    operation: operation.name,
    description: operation.description || `${VERBS[operation.kind]} ${resource.title}. ${resource.description}`.trim(),
    effect: operation.effect,
    arguments: argumentsOf(resource, operation, filled),
    result: resultOf(resource, operation),
  };
}
