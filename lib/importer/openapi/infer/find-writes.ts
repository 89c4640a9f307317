import { type Endpoint, nameOf } from "@/lib/importer/openapi/document/endpoints";
import { queryOf } from "@/lib/importer/openapi/document/parameters";
import { ANY, paramCount } from "@/lib/importer/openapi/document/route-path";
import { sharesFields } from "@/lib/importer/shapes/envelope";
import { fieldForParam } from "@/lib/importer/shapes/identity";
import { Shape } from "@/lib/importer/shapes/shape";
import { snake } from "@/lib/importer/words";
import { fieldsIn, isJsonPatch } from "./body";
import { type Found, isAbout, recordOf, VIEW } from "./found";
import type { RouteTable } from "./route-table";

const UPDATES = /(^|_)(update|edit|modif|chang)/;
const CREATES = /(^|_)(create|add)/;
const UPSERTS =
  /upsert|(update|replace|get|find)s?_or_(create|insert|add)|(create|insert|add)s?_or_(update|replace|get)/;
const TAKES_EXISTING = /\b(already exists?|exists already)\b[^.]*\b(updated|returned|replaced|overwritten)\b/i;

/** The fields that a write's body gives for a record. */
export function writtenShape({ body }: Endpoint, resource: Found): Shape {
  const shape = recordOf(resource);
  if (!body) return Shape.ofValue({});
  return isJsonPatch(body) ? shape : fieldsIn(body, { noun: resource.noun, shape }).shape;
}

/** Undoing a create deletes its record, which here may have been there before. */
export function mayTakeExisting(write: Endpoint): boolean {
  return UPSERTS.test(nameOf(write)) || TAKES_EXISTING.test(write.description);
}

/** Many APIs update by POST, and others use that route to restore or to submit. */
export function isUpdate(post: Endpoint, resource: Found): boolean {
  const said = nameOf(post);
  if (UPDATES.test(said)) return true;
  const names = post.body ? [...writtenShape(post, resource).properties.keys()] : queryOf(post).map(({ name }) => name);
  const known = names.filter((name) => recordOf(resource).find(name));
  return !/(^|_)(create|add|restore|submit)/.test(said) && known.length > 0 && known.length * 2 >= names.length;
}

/** The property in which a write on the collection names its record. */
export function idInBody(write: Endpoint, resource: Found): string | undefined {
  const { routes, collection, member, noun } = resource;
  if (!member || write.path.params.length !== paramCount(member) - 1 || member.length !== collection.length + 1)
    return undefined;
  const param = routes.detail?.path.params.at(-1);
  const field = param && fieldForParam(recordOf(resource), noun, param);
  return field && writtenShape(write, resource).find(field);
}

function updateOnRecord(table: RouteTable, resource: Found, record: readonly string[]): Endpoint | undefined {
  const isUsable = (write: Endpoint): boolean => {
    if (!write.body || (resource.member && !isAbout(write.path, resource))) return false;
    if (write.method === "POST") return isUpdate(write, resource);
    if (write.method === "PATCH" || resource.routes.detail) return true;
    // With no detail beside it, a PUT more often adds something to a list than changes what is in it.
    return !CREATES.test(nameOf(write)) && sharesFields(writtenShape(write, resource), recordOf(resource));
  };
  const usable = (["PATCH", "PUT", "POST"] as const)
    .flatMap((method) => table.at(method, record) ?? [])
    .filter(isUsable);
  return usable.find((each) => each.body?.shape.type !== "array") ?? usable[0];
}

/** Whether a write on the collection updates the one record that its body names. */
export function updatesOne(write: Endpoint, resource: Found): boolean {
  const said = nameOf(write);
  const isOfOne = UPDATES.test(said) && !CREATES.test(said) && !/bulk|batch_update/.test(said);
  return isOfOne && !mayTakeExisting(write) && idInBody(write, resource) !== undefined;
}

function updateOnCollection(table: RouteTable, resource: Found): Endpoint | undefined {
  return (["PATCH", "PUT", "POST"] as const)
    .flatMap((method) => table.at(method, resource.collection) ?? [])
    .find((write) => updatesOne(write, resource));
}

function createAt(table: RouteTable, resource: Found): Endpoint | undefined {
  const { collection, routes } = resource;
  const posts = [[], ["create"], ["new"]].flatMap((end) => table.at("POST", [...collection, ...end]) ?? []);
  const put = table.at("PUT", collection);
  return [...posts.slice(0, 1), ...(put && /^create/.test(nameOf(put)) ? [put] : [])].find((write) => {
    const isBulk = write.answer?.type === "array" && write.body?.shape.type !== "array";
    const isOther = write === routes.update || /^(update|delete|remove)/.test(nameOf(write)) || mayTakeExisting(write);
    return write.body && !isBulk && !isOther && !VIEW.test(collection.at(-1) ?? "");
  });
}

/** `record` is the route of one record, which for a lone record is that of its collection. */
export function findWrites(table: RouteTable, resource: Found, record: readonly string[] | null): void {
  const { routes, collection, member } = resource;
  if (record) {
    const remove = table.at("DELETE", record);
    routes.update =
      updateOnRecord(table, resource, record) ?? (member ? updateOnCollection(table, resource) : undefined);
    routes.delete = remove && (!member || isAbout(remove.path, resource)) ? remove : undefined;
  }
  if (record !== collection) routes.create = createAt(table, resource);
}

/** `updateTopic` at `/t/-/{id}` changes what `getTopic` reads at `/t/{id}`. */
export function adoptUpdates(table: RouteTable, resources: readonly Found[]): void {
  const subjectOf = ({ operationId, path }: Endpoint, verb: RegExp): string | null =>
    verb.test(snake(operationId))
      ? `${snake(operationId)
          .replace(verb, "")
          .replace(/_by_id$/, "")} ${path.params}`
      : null;
  const taken = new Set(resources.map(({ routes }) => routes.update));
  const free = table.endpoints.filter((each) => each.body && each.path.segments.at(-1) === ANY && !taken.has(each));
  const bySubject = new Map(free.map((each) => [subjectOf(each, /^(update|edit|patch)_/), each]));
  for (const resource of resources) {
    const { routes } = resource;
    const subject = routes.detail && !routes.update ? subjectOf(routes.detail, /^(get|fetch|read|show)_/) : null;
    const write = subject === null ? undefined : bySubject.get(subject);
    if (write && sharesFields(writtenShape(write, resource), recordOf(resource))) routes.update = write;
  }
}
