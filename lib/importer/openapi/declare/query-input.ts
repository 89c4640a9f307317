import type { DeclaredCall } from "@/lib/contract/schema/contract";
import { propertiesOf } from "@/lib/contract/schema/json-schema";
import type { Endpoint } from "@/lib/importer/openapi/document/endpoints";
import { isApiVersion, queryOf } from "@/lib/importer/openapi/document/parameters";
import type { Unfit } from "@/lib/importer/openapi/infer/body";
import type { Guess } from "@/lib/importer/report";
import { joinSchemas } from "@/lib/importer/shapes/join-schemas";
import { querySchema } from "@/lib/importer/shapes/list-options";
import { listAt } from "@/lib/importer/shapes/loose-json";
import { fixedQuery, type Parameter } from "@/lib/importer/shapes/parameter";
import { isSecret, namesSecret, revealsSecrets } from "@/lib/importer/shapes/secrets";
import { compact, summarize } from "@/lib/importer/words";
import type { JsonObject } from "@/lib/platform/json";

/** An input's schema, and the keys that send part of it in the query. */
export type Placed = { schema: JsonObject; call: DeclaredCall };

export function propertyOf({ shape, description }: Parameter): JsonObject {
  return compact({ ...querySchema(shape), description: summarize(description) }) as JsonObject;
}

function schemaOf(query: readonly Parameter[]): JsonObject {
  const required = query.filter((each) => each.isRequired).map(({ name }) => name);
  return compact({ required, properties: Object.fromEntries(query.map((each) => [each.name, propertyOf(each)])) });
}

function httpFor(query: readonly Parameter[]): DeclaredCall["http"] {
  return query.some(({ join }) => join === ",") ? { array_params: "comma" } : {};
}

/** The input of a call without a body. */
export function inQuery(endpoint: Endpoint): Placed {
  const query = queryOf(endpoint);
  const open = query.filter(
    (each) => each.fixed === undefined && !isSecret(each.name, each.shape) && !revealsSecrets(each.name),
  );
  return {
    schema: { type: "object", ...schemaOf(open), additionalProperties: false },
    call: { query: fixedQuery(query), http: httpFor(open) },
  };
}

/** Adds the query's parameters to the input of a call that has a body. `reserved` are names that an input cannot have. */
export function besideBody(
  endpoint: Endpoint,
  { schema, reserved, isUpdate }: { schema: JsonObject; reserved: readonly string[]; isUpdate: boolean },
  guess: Guess,
): Placed | Unfit {
  const query = queryOf(endpoint);
  const fixed = query.filter(
    (each) => each.fixed !== undefined && (isApiVersion(each) || each.shape.choices.length === 1),
  );
  const mask = isUpdate ? query.find(({ word }) => /^(update|field)_mask$/.test(word)) : undefined;
  // A required field is sent whether or not it changes, and an App may refuse to see it in the mask.
  const isMasked = mask !== undefined && (mask.isRequired || listAt(schema.required).length === 0);
  const taken = [...propertiesOf(schema), ...reserved];
  const others = query.filter((each) => each !== mask && !fixed.includes(each));
  const options = others.filter(
    ({ name, shape }) => !taken.includes(name) && !namesSecret(name) && !isSecret(name, shape),
  );
  const lost = others.filter((each) => !options.includes(each));
  const needed = lost.find((each) => each.isRequired && each.fixed === undefined);
  if (needed)
    return { reason: `It needs "${needed.name}" in its query, which looks like a secret or is another input's name.` };

  const unsent = lost.filter((each) => each.fixed === undefined).map(({ name }) => name);
  if (unsent.length > 0) guess(`${endpoint.label} is sent without ${unsent.join(", ")} in its query.`);
  if (isMasked) guess(`${endpoint.label} is sent the names of the changed fields as "${mask.name}".`);
  const masks = isMasked ? [{ ...mask, join: mask.shape.type === "array" ? mask.join : "," }] : [];
  return {
    schema: joinSchemas([schema, schemaOf(options)]),
    call: {
      query: fixedQuery([...fixed, ...lost]),
      query_input: options.map(({ name }) => name),
      mask_param: masks[0]?.name,
      http: httpFor([...options, ...masks]),
    },
  };
}
