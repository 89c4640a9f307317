import type { Dialect, FieldPatterns, Operation, Probe, Resource } from "@/lib/contract/catalog";
import type { DeclaredCall, DeclaredHttp, DeclaredQuery } from "@/lib/contract/schema/contract";
import type { Effect } from "@/lib/contract/schema/effects";
import { propertiesOf, requiredOf, visibleSchema } from "@/lib/contract/schema/json-schema";
import type { DeclaredMcp } from "@/lib/contract/schema/mcp";
import { bodyParams, type Param, paramNames, paramsOf } from "@/lib/contract/template";
import { filterKeys, unique } from "@/lib/contract/values";
import type { JsonObject } from "@/lib/platform/json";
import { paramsOfRoute, type Route } from "./match-routes";
import type { Restrictions } from "./restrictions";
import { argumentsBesideInput, isConstant } from "./tool-calls";

/** A Resource before its operations are built. */
export type ResourceBase = Omit<Resource, "operations" | "actions">;

export interface OperationSource {
  readonly key: string;
  readonly kind: Operation["kind"];
  readonly route: Route;
  readonly declared: DeclaredCall;
  readonly inputSchema: JsonObject | null;
}

const DEFAULT_SETTLE_SECONDS = 60;

export const DEFAULT_EFFECTS: Record<Operation["kind"], Effect> = {
  list: "read-only",
  detail: "read-only",
  create: "non-idempotent",
  update: "reconcilable",
  delete: "reconcilable",
  action: "non-idempotent",
};

/** What an App, a Resource or a call says of how the App talks. */
export type Speaker = { readonly http?: DeclaredHttp; readonly mcp?: DeclaredMcp };

/** Each speaker overrides the ones before it, key by key. */
export function buildDialect(speakers: readonly Speaker[]): Dialect {
  const { input_at, ...http }: DeclaredHttp & Omit<DeclaredMcp, "pagination"> = Object.assign(
    {},
    ...speakers.flatMap((speaker) => [speaker.http, speaker.mcp]),
  );
  const envelope = http.format === "jsonapi" ? "/data" : "";
  return {
    ...http,
    pagination: http.pagination ?? { style: "none" },
    format: http.format ?? "json",
    records_at: http.records_at ?? envelope,
    record_at: http.record_at ?? envelope,
    body_at: http.body_at ?? input_at ?? "",
    array_params: http.array_params ?? "repeat",
  };
}

export function queryParams(query: DeclaredQuery = {}): Param[] {
  return Object.values(query).flatMap((value) => [value].flat().flatMap((item) => paramsOf(String(item))));
}

export function queryParamNames(query: DeclaredQuery): string[] {
  return queryParams(query).map((param) => param.name);
}

/** The names of the parameters that a call sends, in its path, its query or its body. */
export function sentParams({
  path,
  query,
  addressFields,
}: Pick<Operation, "path" | "query" | "addressFields">): string[] {
  return [...paramsOf(path), ...queryParams(query), ...bodyParams(addressFields)].map((param) => param.name);
}

/** The parent parameters that a route does not carry, so that the App cannot hold a call to that parent. */
export function lackedParams(resource: ResourceBase, { routeParams }: Pick<Operation, "routeParams">): string[] {
  return resource.parentParams.filter((name) => !routeParams.includes(name));
}

function reservedFields(
  resource: ResourceBase,
  parentParams: readonly string[],
  { kind, declared }: OperationSource,
  fixed: JsonObject,
) {
  const reserved = new Map<string, string>();
  const reserve = (names: readonly string[], reason: string): void => {
    for (const name of names) reserved.set(name, reason);
  };
  // A new record belongs to its parent in the first way, so the fields of the others are its own to set.
  const ways = kind === "create" ? resource.parentMatch.slice(0, 1) : resource.parentMatch;
  const matched = ways.flat().flatMap(([field]) => [field, field.split(".")[0] ?? field]);
  reserve([...parentParams, ...matched], 'It says where the record lives, which only "parent" may. Leave it out.');
  reserve(resource.contextParams, "The Connection fills it. Leave it out.");
  reserve(
    [
      declared.marker_field ?? [],
      declared.version_field ?? [],
      declared.idempotency?.argument?.replace(/^\//, "") ?? [],
    ].flat(),
    "The gateway fills it. Leave it out.",
  );
  reserve(Object.keys(fixed), "This operation always sends its own value for it. Leave it out.");
  return reserved;
}

/** A body names the parent where the App's schema has the field, and where a create's route does not name it. */
function parentFields(resource: ResourceBase, source: OperationSource, routeParams: string[]): FieldPatterns {
  const [first] = resource.parentMatch;
  if (!first) return [];
  const properties = propertiesOf(source.inputSchema);
  if (source.declared.replaces) return resource.parentMatch.flat().filter(([field]) => properties.includes(field));
  if (source.kind !== "create") return [];
  const lacked = lackedParams(resource, { routeParams });
  return first.filter(
    ([field, pattern]) =>
      !pattern.includes("*") &&
      (properties.includes(field) || paramNames(pattern).some((name) => lacked.includes(name))),
  );
}

function optionsOf({ query_input, options }: DeclaredCall): string[] {
  return query_input ?? options ?? [];
}

function buildProbe({ probe }: DeclaredCall, speakers: readonly Speaker[], own: Dialect): Probe | null {
  if (!probe) return null;
  // Another tool answers in its own form, whatever the write's tool does.
  const http = probe.tool ? buildDialect([...speakers, probe]) : own;
  return {
    path: probe.path ?? "",
    query: probe.query ?? {},
    tool: probe.tool ?? null,
    arguments: probe.arguments ?? {},
    http,
    recordsAt: probe.records_at ?? http.records_at,
    conclusive: probe.conclusive ?? false,
    settleSeconds: probe.settle_seconds ?? DEFAULT_SETTLE_SECONDS,
  };
}

function callersSchema(resource: ResourceBase, source: OperationSource, reserved: string[], inputParams: string[]) {
  if (!source.inputSchema) return null;
  const schema = visibleSchema(source.inputSchema, resource.hidden, reserved);
  // What a replacing update requires is carried over from the record, but for its options.
  if (source.declared.replaces) {
    const required = requiredOf(schema).filter((name) => optionsOf(source.declared).includes(name));
    return { ...filterKeys(schema, (keyword) => keyword !== "required"), ...(required.length > 0 && { required }) };
  }
  if (inputParams.length === 0) return schema;
  return { ...schema, required: unique([...requiredOf(schema), ...inputParams]) };
}

export function buildOperation(
  resource: ResourceBase,
  speakers: readonly Speaker[],
  source: OperationSource,
  restrictions: Restrictions,
): Operation {
  const { key, kind, route, declared } = source;
  const name = `${resource.key}.${key}`;
  const routeParams = paramsOfRoute(route).map((param) => param.name);
  const params = routeParams.filter((param) => !resource.contextParams.includes(param));
  const idParams = kind === "list" || kind === "create" ? [] : resource.idParams;
  const others = params.filter((param) => !resource.parentParams.includes(param) && !idParams.includes(param));
  const parentParams = kind === "action" ? resource.parentParams : [...resource.parentParams, ...others];
  const inputParams = kind === "action" && !route.arguments ? others : [];
  const http = buildDialect([...speakers, declared]);
  const body = route.arguments ? argumentsBesideInput(route.arguments, http.body_at) : (declared.body ?? {});
  const reserved = reservedFields(resource, parentParams, source, body);
  const { probe, idempotency } = declared;
  const isRead = kind === "list" || kind === "detail";
  const { query = {} } = declared;
  // In the body of a write, braces around any other name are only text.
  const known = [...resource.contextParams, ...parentParams, ...idParams];
  const isAddress = (field: string): boolean =>
    bodyParams(body[field]).some((param) => isRead || known.includes(param.name));
  const addressFields = route.arguments ?? filterKeys(body, isAddress);
  // Of a tool's constant arguments, only those that are fields are values of the record.
  const isValue = (field: string): boolean =>
    route.arguments ? resource.fields.has(field) && isConstant(body[field] ?? null) : !isAddress(field);
  const inList = declared.in_list ?? false;
  const takesId =
    inList || sentParams({ path: route.path, query, addressFields }).some((param) => idParams.includes(param));
  return {
    supported: true,
    name,
    key,
    kind,
    description: declared.description ?? "",
    permissions: restrictions.permissions.get(name) ?? [],
    // Only the Contract's own word makes a POST read-only.
    effect: declared.effect ?? (isRead && route.method !== "GET" ? "non-idempotent" : DEFAULT_EFFECTS[kind]),
    method: route.method,
    path: route.path,
    tool: route.tool ?? null,
    routeParams,
    onRecord: takesId || kind === "detail" || kind === "update" || kind === "delete",
    takesId,
    parentParams,
    inputSchema: callersSchema(resource, source, [...reserved.keys()], inputParams),
    ifMatch: declared.if_match ?? false,
    versionField: declared.version_field ?? null,
    pending: {
      settleSeconds: declared.pending?.settle_seconds ?? probe?.settle_seconds ?? DEFAULT_SETTLE_SECONDS,
      isFinal: declared.pending?.final ?? false,
    },
    idempotency: idempotency
      ? { carrier: idempotency.header ?? idempotency.argument ?? "", retentionSeconds: idempotency.retention_seconds }
      : null,
    markerField: declared.marker_field ?? null,
    probe: buildProbe(declared, speakers, http),
    http,
    query,
    body: filterKeys(body, isValue),
    addressFields,
    options: optionsOf(declared),
    maskParam: declared.mask_param ?? null,
    bodyField: declared.body_field ?? null,
    countPath: declared.count_path ?? null,
    inList,
    sets: declared.sets ?? null,
    replaces: declared.replaces ?? false,
    carryIfValid: declared.carry_if_valid ?? [],
    required: requiredOf(source.inputSchema),
    inputIn: declared.input_in ?? (route.method === "GET" || route.method === "DELETE" ? "query" : "body"),
    inputParams,
    parentFields: parentFields(resource, source, routeParams),
    reserved,
  };
}
