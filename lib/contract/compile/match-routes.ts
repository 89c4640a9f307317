import type { Method, StandardOperation } from "@/lib/contract/catalog";
import type { Contract, DeclaredResource } from "@/lib/contract/schema/contract";
import { bodyParams, fillTemplate, type Param, paramsOf } from "@/lib/contract/template";
import { unique } from "@/lib/contract/values";
import type { JsonObject } from "@/lib/platform/json";

/** Where a call goes. For an MCP server that is a tool with its declared arguments, and the path is empty. */
export type Route = {
  readonly method: Method;
  readonly path: string;
  readonly tool?: string;
  readonly arguments?: JsonObject;
};
/** A route, or the reason why there is none. */
export type Match = Route | { readonly reason: string };

const USUAL_METHODS = { list: "GET", detail: "GET", create: "POST", update: "PATCH", delete: "DELETE" } as const;

/** A path without what does not change its meaning: the names of parameters, a final slash, `.json`. */
export function uriOf(path: string, context: readonly string[]): string {
  return fillTemplate(path, ({ name }) => (context.includes(name) ? `{${name}}` : "{}")).replace(/(\/|\.json)$/, "");
}

export function routesByController(contract: Contract): Map<string, Route[]> {
  const controllers = new Map<string, Route[]>();
  for (const route of contract.routes ?? []) {
    const routes = controllers.get(route.controller) ?? [];
    routes.push(route);
    controllers.set(route.controller, routes);
  }
  return controllers;
}

export function paramsOfRoute({ path, arguments: given }: Route): Param[] {
  const params = given ? bodyParams(given).map(({ name, field }) => ({ name, field })) : paramsOf(path);
  // A tool may want one value in two places.
  return given ? params.filter(({ name }, at) => params.findIndex((other) => other.name === name) === at) : params;
}

export function isRoute(match: Match): match is Route {
  return "path" in match;
}

/** Finds a Resource's five routes: those that it names, and the rest by the controller convention. */
export function matchRoutes(
  contract: Contract,
  resource: DeclaredResource,
  controllers: ReadonlyMap<string, readonly Route[]>,
): Record<StandardOperation, Match> {
  const controller = `${contract.namespace ? `${contract.namespace}.` : ""}${resource.model?.name}Controller`;
  const uri = (route: Route): string => uriOf(route.path, contract.context ?? []);
  const routes = (controllers.get(controller) ?? []).map((route) => ({ ...route, uri: uri(route) }));

  const pick = (kind: StandardOperation, wanted: string, find: (method: Method) => Route[]): Match => {
    const declared = resource.operations?.[kind];
    const method = declared?.method ?? USUAL_METHODS[kind];
    if (declared?.path) return { method, path: declared.path };
    const cure = `Name the route under operations.${kind}.`;
    if (controllers.size === 0) return { reason: `The Contract gives no route for it. ${cure}` };
    if (routes.length === 0) return { reason: `No route has the controller ${controller}. ${cure}` };
    const candidates = find(method);
    const spelled = unique(candidates.map((route) => `${route.method} ${route.path}`));
    if (spelled.length > 1) return { reason: `Several routes of ${controller} fit: ${spelled.join(", ")}. ${cure}` };
    return candidates[0] ?? { reason: `${controller} has no ${wanted}. ${cure}` };
  };
  const on = (uris: readonly string[], method: Method): Route[] =>
    routes.filter((route) => route.method === method && uris.includes(route.uri));

  const members = unique(routes.map((route) => route.uri).filter((each) => each.endsWith("/{}")));
  // A GET below one of the controller's records, such as /notes/{note}/history, is not its collection.
  const collections = routes
    .filter((route) => route.method === "GET" && !members.some((member) => `${route.uri}/`.startsWith(`${member}/`)))
    .map((route) => route.uri);

  const list = pick("list", "GET on a collection", (method) => on(collections, method));
  // A list by POST has a route of its own, such as /flows/filter, which says nothing of the others.
  const isOnCollection = isRoute(list) && list.method === "GET";
  const listUris = isOnCollection ? [uri(list)] : collections;
  const detail = pick("detail", "GET on its collection plus one parameter", (method) =>
    on(listUris.length > 0 ? listUris.map((each) => `${each}/{}`) : members, method),
  );
  const detailUris = isRoute(detail) ? [uri(detail)] : [];
  const createUris = isOnCollection ? listUris : detailUris.map((each) => each.replace(/\/\{\}$/, ""));
  return {
    list,
    detail: resource.operations?.detail?.in_list ? list : detail,
    create: pick("create", "POST on the list's URI", (method) => on(createUris, method)),
    update: pick("update", "PUT or PATCH on the detail's URI", (method) => {
      const preferred = on(detailUris, method);
      return preferred.length > 0 || resource.operations?.update?.method ? preferred : on(detailUris, "PUT");
    }),
    delete: pick("delete", "DELETE on the detail's URI", (method) => on(detailUris, method)),
  };
}
