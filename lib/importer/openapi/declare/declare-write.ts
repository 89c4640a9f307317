import type { DeclaredCall, DeclaredHttp } from "@/lib/contract/schema/contract";
import { propertiesOf } from "@/lib/contract/schema/json-schema";
import { filterKeys } from "@/lib/contract/values";
import type { Endpoint } from "@/lib/importer/openapi/document/endpoints";
import { openQuery, queryOf } from "@/lib/importer/openapi/document/parameters";
import { type Input, inputOf, type Unfit } from "@/lib/importer/openapi/infer/body";
import { idInBody } from "@/lib/importer/openapi/infer/find-writes";
import { type Found, recordOf, sentRecord } from "@/lib/importer/openapi/infer/found";
import { paramsOf, pathFor } from "@/lib/importer/openapi/infer/names";
import type { RouteTable } from "@/lib/importer/openapi/infer/route-table";
import type { Guess } from "@/lib/importer/report";
import { findAnswered } from "@/lib/importer/shapes/envelope";
import { mayRefuseHeld } from "@/lib/importer/shapes/field-habits";
import { listAt, objectAt } from "@/lib/importer/shapes/loose-json";
import { fixedQuery } from "@/lib/importer/shapes/parameter";
import type { Shape } from "@/lib/importer/shapes/shape";
import { compact, snake } from "@/lib/importer/words";
import { pointer } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
import { canReadRecord, successOf } from "./declare-reads";
import { besideBody } from "./query-input";

/** Shorter than any App is known to keep keys. A document never says how long it does. */
const KEY_RETENTION_SECONDS = 600;

/** What the headers that a write documents make safe. */
export function safeguardsOf({ parameters, method, label }: Endpoint, guess: Guess): DeclaredCall {
  const headers = parameters.filter((each) => each.in === "header");
  const key = headers.find(({ word, name }) => /(^|_)idempotency_(key|token)$/.test(word) && /^[\w-]+$/.test(name));
  const isKeyed = key && method === "POST";
  if (isKeyed) guess(`${label} takes ${key.name}, so it may be repeated for ${KEY_RETENTION_SECONDS} seconds.`);
  const ifMatch = headers.find(({ word }) => word === "if_match");
  return {
    ...(isKeyed && {
      effect: "idempotent",
      idempotency: { header: key.name, retention_seconds: KEY_RETENTION_SECONDS },
    }),
    // An App that demands the header must be sent whatever ETag it gives.
    ...(ifMatch && { if_match: ifMatch.isRequired ? "weak" : true }),
  };
}

/** The field in which the App wants the record's version. A plain "version" is as often the user's own label. */
function versionField({ statuses }: Endpoint, written: Shape, record: Shape): string | undefined {
  return [...written.properties].find(([name, shape]) => {
    if (!record.find(name)) return false;
    if (/^((lock|row|resource)_version|sync_token)$/.test(snake(name)) || name === "_rev") return true;
    const isDemanded =
      listAt(written.get("required")).includes(name) && statuses.some((each) => /^4(09|12)$/.test(each));
    const isExplained = /\b(lock|concurren|conflict)/i.test(shape.description);
    return /^(version|revision)$/.test(snake(name)) && (isExplained || (isDemanded && shape.type === "integer"));
  })?.[0];
}

/** Generators give a PATCH the schema of the whole record, although it needs none of the fields. */
function partial(resource: Found, patch: Endpoint, { schema, shape }: Input, table: RouteTable): JsonObject {
  const whole = [sentRecord(resource), table.at("PUT", patch.path.segments)?.body?.shape];
  const isWhole = whole.some((other) => other?.names[0] !== undefined && other.names[0] === shape.names[0]);
  const required = isWhole ? [] : listAt(schema.required);
  const isId = (name: string): boolean =>
    name === "id" && paramsOf(resource).id[0]?.field === "id" && !required.includes(name);
  return compact({ ...schema, required, properties: filterKeys(objectAt(schema.properties), (name) => !isId(name)) });
}

/** `input` is what the body takes, and `schema` has the options of the query as well. */
export type Write = { declared: DeclaredCall; input: Input | null; schema?: JsonObject };

type Context = { root: JsonObject; table: RouteTable };

export function idBody(resource: Found, property: string): JsonObject {
  return { [property]: `{${paramsOf(resource).id[0]?.name}}` };
}

/** What only an update declares: how it names its record, and what becomes of the fields that it does not send. */
function updateKeys(resource: Found, endpoint: Endpoint, input: Input, guess: Guess): DeclaredCall {
  const { method, label } = endpoint;
  const replaces = method === "PUT" && input.http.format !== "json_patch";
  if (replaces) guess("Its PUT is taken to replace the record. If the App merges, set replaces to false.");
  if (method === "POST") guess(`${label} is taken to update the fields that it is sent.`);
  const record = recordOf(resource);
  const unsendable = propertiesOf(input.schema).filter(
    (name) => replaces && mayRefuseHeld(input.shape.at(name), record.at(name)),
  );
  if (unsendable.length > 0)
    guess(`${label} leaves out ${unsendable.join(", ")} where it would refuse the record's own value.`);
  const idProperty = idInBody(endpoint, resource);
  if (idProperty) guess(`${label} is taken to update the record whose id it is sent as "${idProperty}".`);
  // A read by POST may yet be declined, and a version needs a read.
  const isReadByGet = canReadRecord(resource) && (resource.routes.detail ?? resource.routes.list)?.method === "GET";
  const version_field = isReadByGet ? versionField(endpoint, input.shape, record) : undefined;
  if (version_field)
    guess(`The gateway sends "${version_field}" as it has just read it, so that a conflict is noticed.`);
  return {
    path: pathFor(resource, endpoint, !idProperty),
    replaces: replaces || undefined,
    carry_if_valid: unsendable,
    body: idProperty ? idBody(resource, idProperty) : undefined,
    version_field,
  };
}

export function declareWrite(
  { root, table }: Context,
  resource: Found,
  kind: "create" | "update" | "delete",
  endpoint: Endpoint,
  guess: Guess,
): Write | Unfit {
  const { method, body, answer } = endpoint;
  const record = recordOf(resource);
  const common = (http: DeclaredHttp = {}): DeclaredCall => ({
    method,
    path: pathFor(resource, endpoint, kind !== "create"),
    description: endpoint.summary,
    http: compact({
      ...http,
      record_at:
        answer?.properties.size || answer?.items.properties.size
          ? pointer(...findAnswered(answer, resource.noun, record).at)
          : undefined,
      ...successOf(endpoint, record, guess),
    }),
    ...safeguardsOf(endpoint, guess),
  });
  if (kind === "delete" || !body) {
    const [needed] = openQuery(endpoint);
    if (needed) return { reason: `It needs "${needed.name}" in its query.` };
    if (listAt(body?.shape.get("required")).length > 0) return { reason: "It needs a body." };
    return { declared: compact({ ...common(), query: fixedQuery(queryOf(endpoint)) }), input: null };
  }
  if (kind === "update" && method === "PUT" && !canReadRecord(resource))
    return { reason: "Its record cannot be read." };

  const input = inputOf(root, body, { noun: resource.noun, shape: record });
  if ("reason" in input) return input;
  const { scope, id } = paramsOf(resource);
  const schema = method === "PATCH" ? partial(resource, endpoint, input, table) : input.schema;
  const reserved = [...scope, ...id.map(({ name }) => name)];
  const placed = besideBody(endpoint, { schema, reserved, isUpdate: kind === "update" }, guess);
  if ("reason" in placed) return placed;
  for (const message of input.guesses) guess(`${endpoint.label}: ${message}`);
  const { http, ...placement } = placed.call;
  const declared = { ...common({ ...http, ...input.http }), ...placement };
  return {
    declared: compact(kind === "update" ? { ...declared, ...updateKeys(resource, endpoint, input, guess) } : declared),
    input: { ...input, schema },
    schema: placed.schema,
  };
}
