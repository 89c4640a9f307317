import { markedFields, withParentFields } from "@/lib/connectors/shared/added-values";
import type { Operation, Resource, Target } from "@/lib/contract/catalog";
import { type ListArguments, listParams } from "@/lib/contract/records/list-arguments";
import { valuesToSend } from "@/lib/contract/records/written-values";
import { propertiesOf } from "@/lib/contract/schema/json-schema";
import { isBodyParam } from "@/lib/contract/template";
import { collect, filterKeys } from "@/lib/contract/values";
import { type JsonObject, own } from "@/lib/platform/json";
import type { AppRequest } from "@/lib/upstream/messages";
import { bodyValues, buildPath, encodeBody, encodeQuery, fillQuery, jsonBody, withValues } from "./encode";

export interface RequestOptions {
  readonly input?: JsonObject;
  /** The raw record, which a replacing update needs. */
  readonly current?: JsonObject;
  readonly marker?: string;
}

/** The request of a list or a detail. What the Contract says of the parent, the context or the id overrides `params`. */
function readRequest(resource: Resource, read: Operation, target: Target, params: JsonObject): AppRequest {
  const { method, http, addressFields } = read;
  const scope = fillQuery(resource, read.kind === "list" ? resource.list.scope : read.query, target);
  const all = { ...filterKeys(params, (name) => !Object.hasOwn(scope, name)), ...scope };
  const path = buildPath(resource, read.path, target);
  const query = encodeQuery(
    filterKeys(all, (name) => !isBodyParam(method, name)),
    http,
  );
  if (method === "GET") return { method, path, query, body: null };
  const asked = withValues(
    { ...read.body, ...addressFields },
    filterKeys(all, (name) => isBodyParam(method, name)),
  );
  // A Resource's type for patches is not meant for its reads.
  const contentType = /patch/i.test(http.content_type ?? "") ? undefined : http.content_type;
  return {
    method,
    path,
    query,
    body: jsonBody(withValues(asked, bodyValues(resource, addressFields, target)), contentType),
  };
}

/** The request for a list, without paging. */
export function listRequest(resource: Resource, list: Operation, target: Target, args: ListArguments): AppRequest {
  return readRequest(resource, list, target, listParams(resource, args));
}

/** The request for any operation but a list. The input has passed `checkOperationInput`. */
export function buildRequest(
  resource: Resource,
  operation: Operation,
  target: Target,
  options: RequestOptions = {},
): AppRequest {
  if (operation.kind === "detail") return readRequest(resource, operation, target, {});
  const { method, http, inputParams, versionField, maskParam, addressFields } = operation;
  const { input = {}, current = null, marker } = options;
  const inPath = collect(inputParams, (name) => own(input, name) ?? null);
  const path = buildPath(resource, operation.path, target, inPath);
  const rest = filterKeys(input, (name) => !inputParams.includes(name));
  const marked = markedFields(operation, marker);
  const fixedQuery = fillQuery(resource, operation.query, target);
  const address = withValues(addressFields, bodyValues(resource, addressFields, target)) as JsonObject;
  const about = { id: operation.takesId ? target.id : null, current };

  if (operation.inputIn === "query") {
    const declared = propertiesOf(operation.inputSchema);
    const sent = { ...filterKeys(rest, (name) => declared.includes(name)), ...fixedQuery, ...marked };
    const fixed = { ...operation.body, ...address };
    const body = Object.keys(fixed).length > 0 ? encodeBody(resource, operation, fixed, about) : null;
    return { method, path, query: encodeQuery(sent, http), body };
  }
  const given = { ...valuesToSend(resource, operation, input, current), ...operation.body, ...marked };
  const fields = filterKeys(given, (name) => !operation.options.includes(name));
  const values = withParentFields(resource, operation, target, { ...fields, ...address });
  const query = {
    ...filterKeys(input, (name) => operation.options.includes(name)),
    ...(maskParam && { [maskParam]: Object.keys(fields).filter((name) => name !== versionField) }),
    ...fixedQuery,
  };
  const isBare = operation.kind === "delete" && Object.keys(values).length === 0;
  return {
    method,
    path,
    query: encodeQuery(query, http),
    body: isBare ? null : encodeBody(resource, operation, values, about),
  };
}

/** A list's arguments as query parameters, whether or not they are sent as such. */
export function listQuery(resource: Resource, args: ListArguments): AppRequest["query"] {
  const { http } = resource.operations.list.supported ? resource.operations.list : resource;
  return encodeQuery(listParams(resource, args), http);
}
