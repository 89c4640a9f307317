import pluralize from "pluralize";
import { DEEPEST_NESTING } from "@/lib/contract/compile/build-app";
import type { Endpoint } from "@/lib/importer/openapi/document/endpoints";
import { ANY, shapeOf, wordsOf } from "@/lib/importer/openapi/document/route-path";
import { snake } from "@/lib/importer/words";
import { adoptUpdates, findWrites } from "./find-writes";
import { ancestorsOf, detailOf, type Found, isAbout, nounOf, VIEW } from "./found";
import { countAt, SEARCH_WORDS, searchesAt } from "./read-by-post";
import type { RouteTable } from "./route-table";

/** A route with no words, such as `/{realm}`, is named by its parameter, and one such as `/t/{id}` by its operation. */
function found(collection: readonly string[], detail?: Endpoint): Found {
  const param = snake(detail?.path.params.at(-1) ?? "").replace(/(^|_)id$/, "");
  const word = nounOf(wordsOf(collection).length > 0 ? collection : [param]);
  const named = word.length === 1 ? /^get_([a-z]+)/.exec(snake(detail?.operationId ?? ""))?.[1] : undefined;
  const noun = named ?? word;
  return { noun, collection, member: null, routes: {}, listed: null, parent: null, lender: null, postReads: [] };
}

/** The nearest list above a route that ends in parameters, else the route without them. */
function collectionOf(table: RouteTable, member: readonly string[]): readonly string[] {
  const above = member.slice(0, -1);
  return above.at(-1) === ANY && !table.listAt(above) ? collectionOf(table, above) : above;
}

/** A search by POST is the list of a Resource that has none by GET. */
function findPostReads(table: RouteTable, resources: Map<string, Found>): void {
  const isNamed = ({ method, path }: Endpoint): boolean =>
    method === "POST" && [...SEARCH_WORDS, "count"].includes(path.segments.at(-1)?.toLowerCase() ?? "");
  const collections = table.endpoints.filter(isNamed).map(({ path }) => path.segments.slice(0, -1));
  for (const [route, collection] of new Map(collections.map((each) => [shapeOf(each), each]))) {
    const searches = searchesAt(table, collection);
    const [first] = searches;
    if (!first && !resources.has(route)) continue;
    const resource = resources.get(route) ?? found(collection);
    resources.set(route, resource);
    const hasView = SEARCH_WORDS.some((word) => table.listAt([...collection, word]));
    if (first && !resource.listed && !hasView) {
      resource.listed = first.listed;
      resource.routes.list = first.post;
    }
    const reads = [...searches.map(({ post }) => post), countAt(table, collection) ?? []].flat();
    resource.postReads.push(...reads.filter((post) => post !== resource.routes.list));
  }
}

/** Records that are changed by a route of their own, and can be read only as a list within their parent. */
function embeddedAt(table: RouteTable, member: readonly string[], parents: readonly Found[]): Found | null {
  const collection = member.slice(0, -1);
  const parent = parents.find((each) => each.member && shapeOf(each.member) === shapeOf(collection.slice(0, -1)));
  const held = parent && !table.at("GET", collection) ? detailOf(parent) : null;
  const name = held?.shape.find(collection.at(-1) ?? "");
  if (!held || !name || held.shape.at(name).items.properties.size === 0) return null;
  const listed = { at: [...held.at, name], shape: held.shape.at(name).items };
  const resource: Found = { ...found(collection), member, listed, routes: { list: parent?.routes.detail } };
  findWrites(table, resource, member);
  return resource.routes.update ? resource : null;
}

/** A list at `/pets/search`, `/pets/findByTag` or `/wiki/pages` serves records at `/pets/{id}` or `/wiki/page/{id}`. */
function adoptList(
  table: RouteTable,
  resource: Found,
  resources: Map<string, Found>,
  views: Map<string, Found[]>,
): void {
  const { collection } = resource;
  const plural = resources.get(shapeOf([...collection.slice(0, -1), pluralize(collection.at(-1) ?? "")]));
  const view = [plural, ...(views.get(shapeOf(collection)) ?? [])].find((each) => each?.listed && !each.member);
  if (!view || !resources.delete(shapeOf(view.collection))) return;
  resource.listed = table.listAt(view.collection);
  resource.routes.list = view.routes.list;
  resource.routes.create ??= view.routes.create;
}

/** A list, a detail one or more parameters further, or a lone record that can be read and changed. */
export function findResources(table: RouteTable): Found[] {
  const resources = new Map<string, Found>();
  const routes = [...new Map(table.endpoints.map(({ path }) => [shapeOf(path.segments), path.segments])).values()];
  for (const segments of routes) {
    const listed = table.listAt(segments);
    if (listed)
      resources.set(shapeOf(segments), { ...found(segments), listed, routes: { list: table.at("GET", segments) } });
  }
  findPostReads(table, resources);
  const longerIds: Found[] = [];
  const members = routes.filter((segments) => segments.at(-1) === ANY && !table.listAt(segments));
  for (const member of members.sort((a, b) => a.length - b.length)) {
    const collection = collectionOf(table, member);
    const detail = table.detailAt(member);
    const resource = resources.get(shapeOf(collection)) ?? found(collection, detail);
    // A route with one more parameter names another record, which that route's own update changes.
    if (resource.routes.detail && detail) longerIds.push({ ...found(collection, detail), member, routes: { detail } });
    if (resource.routes.detail || (!detail && (resource.member || !resource.listed))) continue;
    resources.set(shapeOf(collection), Object.assign(resource, { member }));
    resource.routes.detail = detail;
  }
  for (const resource of resources.values()) findWrites(table, resource, resource.member);
  for (const resource of longerIds) {
    findWrites(table, resource, resource.member);
    resource.routes.create = undefined;
    const isOwnUpdate = resource.routes.update?.path.segments.length === resource.member?.length;
    if (resource.member && isOwnUpdate) resources.set(shapeOf(resource.member), resource);
  }
  const parents = [...resources.values()];
  for (const member of members.filter((each) => !resources.has(shapeOf(each.slice(0, -1))))) {
    const embedded = embeddedAt(table, member, parents);
    if (embedded) resources.set(shapeOf(embedded.collection), embedded);
  }
  adoptUpdates(table, [...resources.values()]);

  const views = new Map<string, Found[]>();
  for (const view of [...resources.values()].filter(({ collection }) => VIEW.test(collection.at(-1) ?? ""))) {
    const above = shapeOf(view.collection.slice(0, -1));
    views.set(above, [...(views.get(above) ?? []), view]);
  }
  for (const resource of resources.values()) if (!resource.listed) adoptList(table, resource, resources, views);

  for (const segments of routes.filter((each) => each.at(-1) !== ANY && !resources.has(shapeOf(each)))) {
    const lone = { ...found(segments), routes: { detail: table.detailAt(segments) } } as Found;
    findWrites(table, lone, lone.collection);
    if (lone.routes.detail && lone.routes.update) resources.set(shapeOf(segments), lone);
  }
  return nest([...resources.values()]);
}

/** Each lives under the Resource whose record's route its own starts with. Parents come before their children. */
function nest(resources: Found[]): Found[] {
  const byMember = new Map(resources.flatMap((each) => (each.member ? [[shapeOf(each.member), each]] : [])));
  const sorted = resources.toSorted((a, b) => (a.collection.join(" ") < b.collection.join(" ") ? -1 : 1));
  for (const resource of sorted) {
    const { collection, routes } = resource;
    const path = (routes.list ?? routes.detail)?.path;
    const above = collection.map((_, at) => byMember.get(shapeOf(collection.slice(0, at + 1))));
    const canHold = (each?: Found): unknown =>
      each && path && isAbout(path, each) && ancestorsOf(each).length + 2 < DEEPEST_NESTING;
    resource.parent = above.findLast(canHold) ?? null;
  }
  return sorted;
}
