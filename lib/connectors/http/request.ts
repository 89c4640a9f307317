import type { Operation, Resource, Target } from "@/lib/contract/catalog";
import { type ListArguments, listParams } from "@/lib/contract/records/list-arguments";
import { paramValue } from "@/lib/contract/records/target";
import { valuesToSend } from "@/lib/contract/records/written-values";
import { propertiesOf } from "@/lib/contract/schema/json-schema";
import { fillTemplate } from "@/lib/contract/template";
import { collect, filterKeys, isIntegerText, parseInteger, withValue } from "@/lib/contract/values";
import { type Json, type JsonObject, own } from "@/lib/platform/json";
import type { AppRequest } from "@/lib/upstream/messages";
import { buildPath, encodeBody, encodeQuery, fillQuery } from "./encode";
import { versionPlaceholder } from "./version";

export interface RequestOptions {
  readonly input?: JsonObject;
  /** The raw record, which a replacing update needs. */
  readonly current?: JsonObject;
  readonly marker?: string;
}

/** Adds the fields by which a create names its parent. A path value is text, so the field's type says how it is sent. */
function withParentFields(resource: Resource, operation: Operation, target: Target, values: JsonObject): JsonObject {
  if (operation.kind !== "create") return values;
  return operation.parentFields.reduce((result, [field, pattern]) => {
    const text = fillTemplate(pattern, (param) => paramValue(resource, target, param));
    const type = resource.fields.get(field)?.type;
    const value: Json = (type === "integer" || type === "number") && isIntegerText(text) ? parseInteger(text) : text;
    return withValue(result, resource.fields.has(field) ? [field] : field.split("."), value);
  }, values);
}

/** The request for any operation but a list. The input has passed `checkOperationInput`. */
export function buildRequest(
  resource: Resource,
  operation: Operation,
  target: Target,
  options: RequestOptions = {},
): AppRequest {
  const { method, http, inputParams, markerField, versionField } = operation;
  const { input = {}, current = null, marker } = options;
  const inPath = collect(inputParams, (name) => own(input, name) ?? null);
  const path = buildPath(resource, operation.path, target, inPath);
  const rest = filterKeys(input, (name) => !inputParams.includes(name));
  const marked =
    marker === undefined
      ? {}
      : {
          ...(markerField && { [markerField]: marker }),
          ...(versionField && { [versionField]: versionPlaceholder(marker) }),
        };
  const fixedQuery = fillQuery(resource, operation.query, target);
  const id = operation.takesId ? target.id : null;

  if (operation.inputIn === "query") {
    const declared = propertiesOf(operation.inputSchema);
    const sent = { ...filterKeys(rest, (name) => declared.includes(name)), ...fixedQuery, ...marked };
    const body = Object.keys(operation.body).length > 0 ? encodeBody(resource, http, operation.body, id) : null;
    return { method, path, query: encodeQuery(sent, http), body };
  }
  const given = { ...valuesToSend(resource, operation, input, current), ...operation.body, ...marked };
  const values = withParentFields(resource, operation, target, given);
  const isBare = operation.kind === "delete" && Object.keys(values).length === 0;
  return {
    method,
    path,
    query: encodeQuery(fixedQuery, http),
    body: isBare ? null : encodeBody(resource, http, values, id),
  };
}

/** The query for a list, without paging. */
export function listQuery(resource: Resource, args: ListArguments): AppRequest["query"] {
  const { http } = resource.operations.list.supported ? resource.operations.list : resource;
  return encodeQuery(listParams(resource, args), http);
}
