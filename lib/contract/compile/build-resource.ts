import {
  type Operation,
  type Resource,
  type StandardOperation,
  TOOL_KEY,
  type Unsupported,
} from "@/lib/contract/catalog";
import { hiddenAt } from "@/lib/contract/hidden";
import type { Contract, DeclaredCall, DeclaredResource } from "@/lib/contract/schema/contract";
import { propertiesOf } from "@/lib/contract/schema/json-schema";
import type { PinnedTool } from "@/lib/contract/schema/mcp";
import { bodyParams, type Param, paramsOf } from "@/lib/contract/template";
import { unique } from "@/lib/contract/values";
import type { JsonObject } from "@/lib/platform/json";
import { buildFields, buildListOptions, embeddedHiddenPlaces } from "./build-fields";
import { buildDialect, buildOperation, queryParams, type ResourceBase } from "./build-operation";
import { isRoute, type Match, matchRoutes, paramsOfRoute, type Route } from "./match-routes";
import type { Restrictions } from "./restrictions";
import { idGap, parentGap, replaceGap } from "./support";
import { matchTools, pinnedInputSchema, toolRoute } from "./tool-calls";

/** What all the Resources of one App are built from. */
export interface Surroundings {
  readonly contract: Contract;
  readonly restrictions: Restrictions;
  readonly controllers: ReadonlyMap<string, readonly Route[]>;
  readonly pins: ReadonlyMap<string, PinnedTool>;
  takesPart(key: string): boolean;
}

type Routes = Record<StandardOperation, Match>;

const RECORD_OPERATIONS = ["detail", "update", "delete"] as const;
const NO_INPUT: JsonObject = { type: "object", properties: {}, additionalProperties: false };

function routeOf(action: DeclaredCall): Route {
  return action.tool ? toolRoute(action) : { method: action.method ?? "POST", path: action.path ?? "" };
}

function sortParams(declared: DeclaredResource, routes: Routes, context: readonly string[], parent: Resource | null) {
  const paramsBeyond = (route: Route | undefined, taken: readonly string[]): Param[] =>
    (route ? paramsOfRoute(route) : []).filter(({ name }) => !context.includes(name) && !taken.includes(name));
  const listed = paramsBeyond([routes.list, routes.create].find(isRoute), []).map((param) => param.name);
  const parentParams = unique([...(parent?.parentParams ?? []), ...(parent?.idParams ?? []), ...listed]);

  const naming = RECORD_OPERATIONS.filter((kind) => kind !== "detail" || !declared.operations?.detail?.in_list);
  const recordRoute = naming.map((kind) => routes[kind]).find(isRoute);
  if (recordRoute || declared.key === TOOL_KEY) {
    const inPath = paramsBeyond(recordRoute, parentParams);
    if (inPath.length > 0) return { parentParams, idFields: inPath };
    const call = declared.operations?.[naming.find((kind) => isRoute(routes[kind])) ?? "detail"];
    const elsewhere = [...queryParams(call?.query), ...bodyParams(call?.body)]
      .filter(({ name }) => !context.includes(name) && !parentParams.includes(name))
      .map(({ name, field }) => [name, { name, field }] as const);
    return { parentParams, idFields: [...new Map(elsewhere).values()] };
  }
  // With no standard route to a record, only an action can say what an id is.
  const fromActions = (declared.descriptor?.actions ?? []).map((action) =>
    paramsBeyond(routeOf(action), [...parentParams, ...propertiesOf(action.input_schema ?? null)]),
  );
  return { parentParams, idFields: fromActions.find((params) => params.length > 0) ?? [] };
}

function buildBase(
  around: Surroundings,
  declared: DeclaredResource,
  routes: Routes,
  parent: Resource | null,
): ResourceBase {
  const { contract, restrictions } = around;
  const { key, descriptor } = declared;
  const contextParams = contract.context ?? [];
  const { parentParams, idFields } = sortParams(declared, routes, contextParams, parent);
  const idParams = idFields.map((param) => param.name);
  const places = restrictions.hidden.get(key) ?? [];
  const hidden = hiddenAt(places);
  // A tool may answer with records of any kind.
  const embedded =
    key === TOOL_KEY ? [...restrictions.hidden.values()].flat() : embeddedHiddenPlaces(declared, restrictions);
  const parentMatch = [declared.parent_match ?? []]
    .flat()
    .map((way) => Object.entries(way))
    .filter((way) => way.length > 0);
  const list = buildListOptions(declared, hidden);
  const aboutParents = [
    ...parentMatch.flat().flatMap(([, pattern]) => paramsOf(pattern)),
    ...queryParams(list.scope),
    ...bodyParams(declared.operations?.list?.body),
    ...bodyParams(declared.operations?.list?.arguments),
  ];
  return {
    key,
    title: descriptor?.title ?? declared.model?.name ?? key,
    titleKey: descriptor?.title_key ?? null,
    description: descriptor?.description ?? "",
    descriptionKey: descriptor?.description_key ?? null,
    displayField: descriptor?.display_field ?? null,
    urlField: descriptor?.url_field ?? null,
    readPermissions: restrictions.permissions.get(`${key}.list`) ?? [],
    parent,
    contextParams,
    parentParams,
    idParams,
    caselessParams: [...(parent?.caselessParams ?? []), ...(declared.ignore_case ? idParams : [])],
    idFields,
    parentMatch,
    parentLookups: parentParams.filter((name) => aboutParents.some((param) => param.name === name && param.field)),
    fields: buildFields(contract, declared, hidden, around.takesPart),
    hidden,
    dropped: hiddenAt([...places, ...embedded]),
    http: buildDialect([contract, declared]),
    list,
  };
}

/** An App checks versions on a route, so what the update says of that holds for an action that shares its route. */
function preconditionsOf(declared: DeclaredResource, update: Match, { method, path, tool }: Route): DeclaredCall {
  const isShared = isRoute(update) && update.method === method && update.path === path && update.tool === tool;
  const { if_match, version_field } = declared.operations?.update ?? {};
  return isShared ? { if_match, version_field } : {};
}

export function buildResource(around: Surroundings, declared: DeclaredResource, parent: Resource | null): Resource {
  const { contract, pins } = around;
  const routes =
    contract.protocol === "mcp" ? matchTools(declared) : matchRoutes(contract, declared, around.controllers);
  const base = buildBase(around, declared, routes, parent);
  const speakers = [contract, declared];
  const pinnedSchema = (call: DeclaredCall): JsonObject | null =>
    pinnedInputSchema(pins.get(call.tool ?? ""), { ...contract.mcp, ...declared.mcp, ...call.mcp });
  const described = (call: DeclaredCall): DeclaredCall => ({
    description: pins.get(call.tool ?? "")?.description,
    ...call,
  });

  const standard = (kind: StandardOperation, canReadRecord: boolean): Operation | Unsupported => {
    const unsupported = (reason: string): Unsupported => ({ supported: false, name: `${base.key}.${kind}`, reason });
    if (base.key === TOOL_KEY) return unsupported("An App's own tools are actions, and have no records.");
    const route = routes[kind];
    if (!isRoute(route)) return unsupported(route.reason);
    if (kind !== "list" && kind !== "detail" && !declared.permissions?.[kind]) {
      return unsupported(`The Resource declares no permission for it. Add permissions.${kind}.`);
    }
    const takesInput = kind === "create" || kind === "update";
    const call = described(declared.operations?.[kind] ?? {});
    const inputSchema = takesInput
      ? (declared.descriptor?.mutation?.[`${kind}_input_schema`] ?? pinnedSchema(call))
      : null;
    if (takesInput && !inputSchema) {
      return unsupported(`The Resource declares no input schema for it. Add descriptor.mutation.${kind}_input_schema.`);
    }
    const effect = call.in_list ? declared.operations?.list?.effect : call.effect;
    const source = { key: kind, kind, route, declared: { ...call, effect }, inputSchema };
    const operation = buildOperation(base, speakers, source, around.restrictions);
    const gap =
      idGap(base, operation, isRoute(routes.list)) ??
      parentGap(base, operation, canReadRecord) ??
      replaceGap(base, operation, inputSchema, canReadRecord);
    return gap ? unsupported(gap) : operation;
  };

  const detail = standard("detail", true);
  const actions = (declared.descriptor?.actions ?? []).map((action) => {
    const route = routeOf(action);
    const call = { ...preconditionsOf(declared, routes.update, route), ...described(action) };
    const inputSchema = action.input_schema ?? pinnedSchema(action) ?? NO_INPUT;
    const source = { key: action.key, route, declared: call, inputSchema };
    return buildOperation(base, speakers, { ...source, kind: "action" }, around.restrictions);
  });
  return {
    ...base,
    operations: {
      list: standard("list", detail.supported),
      detail,
      create: standard("create", detail.supported),
      update: standard("update", detail.supported),
      delete: standard("delete", detail.supported),
    },
    actions: new Map(actions.map((action) => [action.key, action])),
  };
}
