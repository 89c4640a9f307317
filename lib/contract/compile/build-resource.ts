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
import { bodyParams, type Param, paramsOf } from "@/lib/contract/template";
import { unique } from "@/lib/contract/values";
import type { JsonObject } from "@/lib/platform/json";
import { buildFields, buildListOptions, embeddedHiddenPlaces } from "./build-fields";
import { buildDialect, buildOperation, queryParams, type ResourceBase } from "./build-operation";
import { isRoute, type Match, matchRoutes, type Route } from "./match-routes";
import type { Restrictions } from "./restrictions";
import { idGap, parentGap, replaceGap } from "./support";

/** What all the Resources of one App are built from. */
export interface Surroundings {
  readonly contract: Contract;
  readonly restrictions: Restrictions;
  readonly controllers: ReadonlyMap<string, readonly Route[]>;
  takesPart(key: string): boolean;
}

type Routes = Record<StandardOperation, Match>;

const RECORD_OPERATIONS = ["detail", "update", "delete"] as const;
const NO_INPUT: JsonObject = { type: "object", properties: {}, additionalProperties: false };

function sortParams(declared: DeclaredResource, routes: Routes, context: readonly string[], parent: Resource | null) {
  const paramsBeyond = (route: Route | undefined, taken: readonly string[]): Param[] =>
    paramsOf(route?.path ?? "").filter(({ name }) => !context.includes(name) && !taken.includes(name));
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
    paramsBeyond(action, [...parentParams, ...propertiesOf(action.input_schema ?? null)]),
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
    http: buildDialect({ ...contract.http, ...declared.http }),
    list,
  };
}

/** An App checks versions on a route, so what the update says of that holds for an action that shares its route. */
function preconditionsOf(declared: DeclaredResource, update: Match, { method, path }: Route): DeclaredCall {
  const isShared = isRoute(update) && update.method === method && update.path === path;
  const { if_match, version_field } = declared.operations?.update ?? {};
  return isShared ? { if_match, version_field } : {};
}

export function buildResource(around: Surroundings, declared: DeclaredResource, parent: Resource | null): Resource {
  const routes = matchRoutes(around.contract, declared, around.controllers);
  const base = buildBase(around, declared, routes, parent);
  const http = { ...around.contract.http, ...declared.http };

  const standard = (kind: StandardOperation, canReadRecord: boolean): Operation | Unsupported => {
    const unsupported = (reason: string): Unsupported => ({ supported: false, name: `${base.key}.${kind}`, reason });
    if (base.key === TOOL_KEY) return unsupported("An App's own tools are actions, and have no records.");
    const route = routes[kind];
    if (!isRoute(route)) return unsupported(route.reason);
    if (kind !== "list" && kind !== "detail" && !declared.permissions?.[kind]) {
      return unsupported(`The Resource declares no permission for it. Add permissions.${kind}.`);
    }
    const takesInput = kind === "create" || kind === "update";
    const inputSchema = (takesInput && declared.descriptor?.mutation?.[`${kind}_input_schema`]) || null;
    if (takesInput && !inputSchema) {
      return unsupported(`The Resource declares no input schema for it. Add descriptor.mutation.${kind}_input_schema.`);
    }
    const call: DeclaredCall = declared.operations?.[kind] ?? {};
    const effect = call.in_list ? declared.operations?.list?.effect : call.effect;
    const source = { key: kind, kind, route, declared: { ...call, effect }, inputSchema };
    const operation = buildOperation(base, http, source, around.restrictions);
    const gap =
      idGap(base, operation, isRoute(routes.list)) ??
      parentGap(base, operation, canReadRecord) ??
      replaceGap(base, operation, inputSchema, canReadRecord);
    return gap ? unsupported(gap) : operation;
  };

  const detail = standard("detail", true);
  const actions = (declared.descriptor?.actions ?? []).map((action) => {
    const call = { ...preconditionsOf(declared, routes.update, action), ...action };
    const source = { key: action.key, route: action, declared: call, inputSchema: action.input_schema ?? NO_INPUT };
    return buildOperation(base, http, { ...source, kind: "action" }, around.restrictions);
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
