import type { DeclaredCall } from "@/lib/contract/schema/contract";
import { filterKeys } from "@/lib/contract/values";
import { listAt, objectAt } from "@/lib/importer/openapi/document/document";
import type { Endpoint } from "@/lib/importer/openapi/document/endpoints";
import { fixedQuery, openQuery, queryOf } from "@/lib/importer/openapi/document/parameters";
import { type Input, inputOf, type Unfit } from "@/lib/importer/openapi/infer/body";
import { findDetail, findRecord } from "@/lib/importer/openapi/infer/envelope";
import { type Found, recordOf, sentRecord } from "@/lib/importer/openapi/infer/found";
import { paramsOf, pathFor } from "@/lib/importer/openapi/infer/names";
import type { RouteTable } from "@/lib/importer/openapi/infer/route-table";
import type { Guess } from "@/lib/importer/report";
import { compact } from "@/lib/importer/words";
import { pointer } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";

/** Shorter than any App is known to keep keys. A document never says how long it does. */
const KEY_RETENTION_SECONDS = 600;

/** What the headers that a write documents make safe. */
export function safeguardsOf({ parameters, method, label }: Endpoint, guess: Guess): DeclaredCall {
  const headers = parameters.filter((each) => each.in === "header");
  const key = headers.find(({ word, name }) => /(^|_)idempotency_(key|token)$/.test(word) && /^[\w-]+$/.test(name));
  const isKeyed = key && method === "POST";
  if (isKeyed) guess(`${label} takes ${key.name}, so it may be repeated for ${KEY_RETENTION_SECONDS} seconds.`);
  return {
    ...(isKeyed && {
      effect: "idempotent",
      idempotency: { header: key.name, retention_seconds: KEY_RETENTION_SECONDS },
    }),
    ...(headers.some(({ word }) => word === "if_match") && { if_match: true }),
  };
}

export function recordAt({ answer }: Endpoint, noun: string, find = findRecord): string | undefined {
  return answer?.properties.size ? pointer(...find(answer, noun).at) : undefined;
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

export type Write = { declared: DeclaredCall; input: Input | null };

export function declareWrite(
  { root, table }: { root: JsonObject; table: RouteTable },
  resource: Found,
  kind: "create" | "update" | "delete",
  endpoint: Endpoint,
  guess: Guess,
): Write | Unfit {
  const { method, body } = endpoint;
  const [needed] = openQuery(endpoint);
  if (needed) return { reason: `It needs "${needed.name}" in its query.` };
  if (kind === "delete" && listAt(body?.shape.get("required")).length > 0) return { reason: "It needs a body." };
  const input =
    body && kind !== "delete" ? inputOf(root, body, { noun: resource.noun, shape: recordOf(resource) }) : null;
  if (input && "reason" in input) return input;

  for (const message of input?.guesses ?? []) guess(`${endpoint.label}: ${message}`);
  const replaces = kind === "update" && method === "PUT";
  if (replaces) guess("Its PUT is taken to replace the record. If the App merges, set replaces to false.");
  if (kind === "update" && method === "POST") guess(`${endpoint.label} is taken to update the fields that it is sent.`);
  const declared: DeclaredCall = compact({
    method,
    path: pathFor(resource, endpoint, kind !== "create"),
    description: endpoint.summary,
    replaces: replaces || undefined,
    query: fixedQuery(queryOf(endpoint)),
    http: compact({ ...input?.http, record_at: input ? recordAt(endpoint, resource.noun, findDetail) : undefined }),
    ...safeguardsOf(endpoint, guess),
  });
  const isPatch = input && method === "PATCH";
  return { declared, input: isPatch ? { ...input, schema: partial(resource, endpoint, input, table) } : input };
}
