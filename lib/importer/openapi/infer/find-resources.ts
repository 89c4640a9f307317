import pluralize from "pluralize";
import { DEEPEST_NESTING } from "@/lib/contract/compile/build-app";
import type { Endpoint } from "@/lib/importer/openapi/document/endpoints";
import { ANY, shapeOf, wordsOf } from "@/lib/importer/openapi/document/route-path";
import { snake } from "@/lib/importer/words";
import { ancestorsOf, type Found, isAbout, nounOf, recordOf, VIEW } from "./found";
import type { RouteTable } from "./route-table";

/** A route with no words, such as `/{realm}`, is named by its parameter. */
function found(collection: readonly string[], param = ""): Found {
  const noun = nounOf(wordsOf(collection).length > 0 ? collection : [snake(param).replace(/(^|_)id$/, "")]);
  return { noun, collection, member: null, routes: {}, listed: null, parent: null, lender: null };
}

/** The nearest list above a route that ends in parameters, else the route without them. */
function collectionOf(table: RouteTable, member: readonly string[]): readonly string[] {
  const above = member.slice(0, -1);
  return above.at(-1) === ANY && !table.listAt(above) ? collectionOf(table, above) : above;
}

/** Many APIs update by POST, and others use that route to restore or to submit. */
function isUpdate(post: Endpoint, resource: Found): boolean {
  const said = snake(`${post.operationId} ${post.summary ?? ""}`);
  if (/(^|_)(update|edit|modif|chang)/.test(said)) return true;
  const names = [...(post.body?.shape.properties.keys() ?? [])];
  const known = names.filter((name) => recordOf(resource).find(name));
  return !/(^|_)(create|add|restore|submit)/.test(said) && known.length > 0 && known.length * 2 >= names.length;
}

function findWrites(table: RouteTable, resource: Found, record: readonly string[] | null): void {
  const { routes, collection } = resource;
  if (record) {
    const post = table.at("POST", record);
    const updates = [
      table.at("PATCH", record),
      table.at("PUT", record),
      post && isUpdate(post, resource) ? post : undefined,
    ];
    // A PUT could only replace a record that cannot be read.
    const usable = updates.filter((each) => each?.body && (each.method !== "PUT" || routes.detail));
    routes.update = usable.find((each) => each?.body?.shape.type !== "array") ?? usable[0];
    routes.delete = table.at("DELETE", record);
  }
  if (record === collection) return;
  const post = [[], ["create"], ["new"]].map((end) => table.at("POST", [...collection, ...end])).find(Boolean);
  const isBulk = post?.answer?.type === "array" || VIEW.test(collection.at(-1) ?? "");
  if (post?.body && !isBulk) routes.create = post;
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
  const members = routes.filter((segments) => segments.at(-1) === ANY && !table.listAt(segments));
  for (const member of members.sort((a, b) => a.length - b.length)) {
    const collection = collectionOf(table, member);
    const detail = table.detailAt(member);
    const resource = resources.get(shapeOf(collection)) ?? found(collection, detail?.path.params.at(-1));
    if (resource.routes.detail || (!detail && (resource.member || !resource.listed))) continue;
    resources.set(shapeOf(collection), Object.assign(resource, { member }));
    resource.routes.detail = detail;
  }
  for (const resource of resources.values()) findWrites(table, resource, resource.member);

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
