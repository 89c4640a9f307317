import { STANDARD_OPERATIONS } from "@/lib/contract/catalog";
import type { DeclaredAction, DeclaredCall } from "@/lib/contract/schema/contract";
import { propertiesOf } from "@/lib/contract/schema/json-schema";
import { answersJson, type Endpoint } from "@/lib/importer/openapi/document/endpoints";
import { openQuery, queryOf } from "@/lib/importer/openapi/document/parameters";
import { paramCount, paramName, shapeOf, spellPath, wordsOf } from "@/lib/importer/openapi/document/route-path";
import { inputOf, type Unfit } from "@/lib/importer/openapi/infer/body";
import { idInBody, isUpdate, mayTakeExisting, updatesOne } from "@/lib/importer/openapi/infer/find-writes";
import { type Found, recordOf } from "@/lib/importer/openapi/infer/found";
import { paramsOf, pathFor } from "@/lib/importer/openapi/infer/names";
import { DOES_SOMETHING, type RouteTable } from "@/lib/importer/openapi/infer/route-table";
import type { Guess } from "@/lib/importer/report";
import { findRecord } from "@/lib/importer/shapes/envelope";
import { joinSchemas } from "@/lib/importer/shapes/join-schemas";
import { listAt, objectAt } from "@/lib/importer/shapes/loose-json";
import type { Parameter } from "@/lib/importer/shapes/parameter";
import { isSecret, namesSecret, secretsIn } from "@/lib/importer/shapes/secrets";
import { asKey, claim, compact, singular, snake } from "@/lib/importer/words";
import { pointer } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
import { successOf } from "./declare-reads";
import { idBody, safeguardsOf } from "./declare-write";
import { besideBody, inQuery, type Placed, propertyOf } from "./query-input";

/** The Resource that an action belongs to, and the segments that its route shares with it. Null for a tool. */
export type Owner = { resource: Found; start: readonly string[]; onRecord: boolean } | null;

const VERBS = { GET: "get", POST: "add", PUT: "set", PATCH: "update", DELETE: "remove" } as const;

/** The words of a summary that can serve as a key. */
const LONGEST_BRIEF = 4;

/** An action named "read" would share the permission to read. */
export const RESERVED_ACTION_KEYS = [...STANDARD_OPERATIONS, "read"];

function keyByRoute(table: RouteTable, { method, path }: Endpoint, words: readonly string[]): string[] {
  const said = snake(words.join("_"));
  const isCommand = DOES_SOMETHING.test(snake(words.at(-1) ?? ""));
  const isAlone = Object.keys(VERBS).filter((each) => table.at(each as Endpoint["method"], path.segments)).length === 1;
  if (method === "POST")
    return singular(said) === said || words.length > 1 || isCommand ? [said] : [`add_${singular(said)}`];
  return [...(isAlone && (method !== "DELETE" || isCommand) ? [said] : []), `${VERBS[method]}_${said}`];
}

/** Keys from what the document calls an operation. Generators make an `operationId` by spelling out the route. */
function keyByName({ method, path, operationId, summary = "" }: Endpoint, owner: Owner): string[] {
  const parts = snake(operationId).split("_");
  const route = wordsOf(path.segments).flatMap((word) => snake(word).split("_"));
  const isGenerated = parts.includes(method.toLowerCase()) && route.every((word) => parts.includes(word));
  const brief = summary.replace(/\b(an?|the)\s+/gi, "");
  const own = parts.findIndex((part) => !route.some((word) => singular(word) === singular(part)));
  const keys = [
    (isGenerated || operationId === "") && brief.split(" ").length <= LONGEST_BRIEF ? brief : "",
    // Under `label`, `issue_add_label` can do without its first word.
    owner && own > 0 ? parts.slice(own).join("_") : "",
    operationId,
  ];
  return keys.filter((key) => snake(key) !== "" && key.length <= 50);
}

export function actionKey(table: RouteTable, endpoint: Endpoint, owner: Owner, taken: Set<string>): string {
  const { method, path } = endpoint;
  const words = wordsOf(path.segments.slice(owner?.start.length ?? 0));
  const byRoute = words.length > 0 ? keyByRoute(table, endpoint, words) : [];
  const byName = keyByName(endpoint, owner);
  const byMethod = [...(words.length === 0 ? [VERBS[method]] : []), [method, ...words].join("_")];
  const wanted = [...(owner ? [...byRoute, ...byName] : [...byName, ...byRoute]), ...byMethod];
  return claim(taken, ...wanted.map((each) => asKey(each, "call")));
}

function unfit(endpoint: Endpoint, owner: Owner): string | null {
  const { path, method, answer, answerType } = endpoint;
  if (method === "GET" && !answersJson(endpoint) && !answerType.startsWith("text/plain")) {
    return `It answers with ${answer?.get("format") === "binary" ? "a file" : answerType}, and not with JSON.`;
  }
  const handsOut = wordsOf(path.segments)
    .slice(-1)
    .some(
      (word) => (namesSecret(singular(word)) && word !== "pin") || /^(log_?in|sign_?in|authorize)$/.test(snake(word)),
    );
  // A tool has no fields in which to hide anything.
  if ((handsOut && method !== "DELETE") || (!owner && answer && secretsIn([answer]).length > 0))
    return "It seems to take or hand out a secret.";
  const secret = openQuery(endpoint).find((each) => isSecret(each.name, each.shape));
  return secret ? `It needs "${secret.name}", which looks like a secret.` : null;
}

/** Whether this writes to a whole list, and takes some of the parameters by which that list is narrowed. */
function picksRecords({ method, path }: Endpoint, owner: Owner, query: readonly Parameter[]): boolean {
  const list = owner?.resource.routes.list;
  if (!list || method === "GET" || method === "POST") return false;
  const narrows = ({ name }: Parameter): boolean => queryOf(list).some((each) => each.name === name);
  return shapeOf(list.path.segments) === shapeOf(path.segments) && query.some(narrows);
}

/** A second way to update a record has a diff too, where it says which fields it sets. */
function updateKeys(endpoint: Endpoint, owner: Owner, names: readonly string[], guess: Guess): DeclaredCall {
  if (!owner || endpoint.path.segments.length !== owner.start.length || !/^P/.test(endpoint.method)) return {};
  const { resource, onRecord } = owner;
  const id =
    !onRecord && updatesOne(endpoint, resource)
      ? names.find((name) => name === idInBody(endpoint, resource))
      : undefined;
  if (onRecord ? !isUpdate(endpoint, resource) : id === undefined) return {};
  const fields = names.flatMap((name) => {
    const field = recordOf(resource).find(name);
    return field && name !== id && !namesSecret(field) && !/[{}]/.test(name) ? [[field, `{input.${name}}`]] : [];
  });
  if (fields.length > 0) guess(`${endpoint.label} is taken to set ${fields.map(([field]) => field).join(", ")}.`);
  return { sets: Object.fromEntries(fields), body: id === undefined ? undefined : idBody(resource, id) };
}

function placeInput(root: JsonObject, endpoint: Endpoint, reserved: readonly string[], guess: Guess): Placed | Unfit {
  if (!endpoint.body) return inQuery(endpoint);
  const input = inputOf(root, endpoint.body, null);
  if ("reason" in input) return input;
  const placed = besideBody(endpoint, { schema: input.schema, reserved, isUpdate: false }, guess);
  if ("reason" in placed) return placed;
  for (const message of input.guesses) guess(`${endpoint.label}: ${message}`);
  const http = { ...placed.call.http, ...input.http };
  return { schema: placed.schema, call: { ...placed.call, body_field: input.bodyField, http } };
}

export function declareAction(
  root: JsonObject,
  endpoint: Endpoint,
  owner: Owner,
  guess: Guess,
): Omit<DeclaredAction, "key" | "permission"> | Unfit {
  const { method, body, path, answer, label } = endpoint;
  const reason = unfit(endpoint, owner);
  if (reason) return { reason };
  const { scope = [], id = [] } = owner ? paramsOf(owner.resource) : {};
  const reserved = [...scope, ...id.map(({ name }) => name)];
  const input = placeInput(root, endpoint, reserved, guess);
  if ("reason" in input) return input;
  const isSent = (name: string): boolean =>
    !body || [...(input.call.query_input ?? []), ...Object.keys(input.call.query ?? {})].includes(name);
  const lost = queryOf(endpoint).find((each) => !isSent(each.name) && picksRecords(endpoint, owner, [each]));
  if (lost)
    return {
      reason: `It picks records by "${lost.name}" in its query, which cannot be sent, so it could change them all.`,
    };
  if (picksRecords(endpoint, owner, queryOf(endpoint)) && openQuery(endpoint).length === 0)
    guess(`${label} may change every record when it is given no filter.`);
  if (method === "POST" && mayTakeExisting(endpoint))
    guess(`${label} may take a record that is already there, so it is an action and not a create.`);

  const taken = new Set([...reserved, ...propertiesOf(input.schema)]);
  const rest = path.params.slice(paramCount(owner?.start ?? [])).map((written) => {
    const declared = endpoint.parameters.find((each) => each.in === "path" && each.name === written);
    const name = claim(taken, paramName(written), `path_${paramName(written)}`);
    return { name, schema: declared?.shape.isScalar ? propertyOf(declared) : { type: "string" } };
  });
  const names = rest.map(({ name }) => name);
  const inPath = compact({
    required: names,
    properties: Object.fromEntries(rest.map(({ name, schema }) => [name, schema])),
  });
  const schema = joinSchemas([input.schema, inPath]);
  const hasInput = body || Object.keys(objectAt(schema.properties)).length + listAt(schema.required).length > 0;

  const said = [wordsOf(path.segments).at(-1) ?? "", endpoint.operationId].map(snake);
  const isRead =
    method === "GET" ? !said.some((each) => DOES_SOMETHING.test(each)) : owner?.resource.postReads.includes(endpoint);
  const isQueued = !isRead && endpoint.statuses.includes("202");
  if (isQueued) guess(`${label} may answer 202, which is taken as its success where nothing can show its result.`);
  const record = owner && recordOf(owner.resource);
  if (method === "GET" && !isRead) guess(`${endpoint.label} seems to change something, so it needs approval.`);
  const usualPlace = method === "GET" || method === "DELETE" ? "query" : "body";
  const place = body ? "body" : hasInput && queryOf(endpoint).length > 0 ? "query" : usualPlace;
  return compact({
    description: endpoint.summary,
    method,
    path: owner ? pathFor(owner.resource, endpoint, owner.onRecord, names) : spellPath(path, names),
    ...(isRead ? { effect: "read-only" } : safeguardsOf(endpoint, guess)),
    input_in: place === usualPlace ? undefined : place,
    input_schema: hasInput ? schema : undefined,
    ...input.call,
    ...updateKeys(endpoint, owner, propertiesOf(input.schema), guess),
    pending: isQueued ? { final: true } : undefined,
    http: compact({
      ...(place === "body" && ({ format: "json", body_at: "" } as const)),
      ...input.call.http,
      record_at: !owner
        ? ""
        : answer?.properties.size
          ? pointer(...findRecord(answer, owner.resource.noun).at)
          : undefined,
      ...(!isRead && successOf(endpoint, record, guess)),
    }),
  });
}
