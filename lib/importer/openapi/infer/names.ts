import { TOOL_KEY } from "@/lib/contract/catalog";
import type { Endpoint } from "@/lib/importer/openapi/document/endpoints";
import { ANY, paramCount, paramName, spellPath, wordsOf } from "@/lib/importer/openapi/document/route-path";
import { fieldForParam } from "@/lib/importer/shapes/identity";
import { isResourceObject } from "@/lib/importer/shapes/json-api";
import { asKey, claim, singular, snake } from "@/lib/importer/words";
import { type Found, idLength, LOOKUP, recordOf, sentRecord, VIEW } from "./found";

/** A parent's parameter of such a name would say nothing, and would take the name from an input. */
const GENERIC = /^(id|pk|sid|uid|gid|uuid|name|key|slug|code|number|title|type)$/i;

/** Names for a Resource, from the shortest to the most exact. */
function keysFor({ noun, parent, collection, member, routes }: Found): string[] {
  const lastParam = routes.detail?.path.params.at(-1);
  const isLongerId = !routes.list && (member?.length ?? 0) > collection.length + 1;
  const words = wordsOf(collection);
  const last = words.at(-1) ?? "";
  const isView = (VIEW.test(last) || LOOKUP.test(last)) && words.length > 1;
  const name = isView ? `${noun}_${last}` : noun;
  const before = wordsOf(collection.slice(parent?.member?.length ?? 0))
    .slice(0, isView ? -2 : -1)
    .map(singular);
  const above = [...(parent ? [parent.noun] : []), ...before];
  // "daily" and "pinned" are no names by themselves.
  const isAdjective = routes.list && noun === snake(last) && before.length > 0;
  const lists = [
    ...(isAdjective ? [] : [[name], [...above.slice(0, 1), name]]),
    ...(isLongerId ? [[name, "by", lastParam]] : []),
    [...above.slice(-1), name],
    [...above, name],
    collection.at(-1) === ANY ? [...above, name, "by", routes.list?.path.params.at(-1)] : words,
  ];
  return [...new Set(lists.map((parts) => asKey(parts.join("_"), "record")))];
}

/** A short name goes to the Resource with the most operations. Where several tie for it, none gets it. */
export function chooseKeys(
  resources: readonly Found[],
  kept: (resource: Found) => string | undefined,
  reserved: readonly string[],
): Map<Found, string> {
  const taken = new Set([TOOL_KEY, ...reserved]);
  const keys = new Map<Found, string>();
  const isPlain = ({ collection }: Found): boolean => wordsOf(collection).length === 1;
  const weigh = (each: Found): number => Object.values(each.routes).filter(Boolean).length + (isPlain(each) ? 2 : 0);
  const used = new Set<string>();
  for (const resource of resources) {
    const key = kept(resource);
    if (key && !used.has(key)) keys.set(resource, key);
    if (key) used.add(key);
  }
  const rivals = new Map<string, Found[]>();
  const wanted = new Map(resources.map((resource) => [resource, keysFor(resource)]));
  for (const [resource, [short = ""]] of wanted) rivals.set(short, [...(rivals.get(short) ?? []), resource]);
  for (const resource of resources.filter((each) => !keys.has(each)).sort((a, b) => weigh(b) - weigh(a))) {
    const [short = "", ...longer] = wanted.get(resource) ?? [];

    const isContested = rivals.get(short)?.some((other) => other !== resource && weigh(other) >= weigh(resource));
    keys.set(
      resource,
      claim(taken, ...(isContested && !isPlain(resource) && longer.length > 0 ? longer : [short, ...longer])),
    );
  }
  return keys;
}

/** A Resource's path parameters. A Contract needs one name for each, where a document may use several. */
export interface Params {
  /** Those that say where a record lives. */
  readonly scope: readonly string[];
  readonly id: readonly { name: string; field: string | undefined; written: string }[];
}

const known = new WeakMap<Found, Params>();

export function paramsOf(resource: Found): Params {
  const params = known.get(resource) ?? nameParams(resource);
  known.set(resource, params);
  return params;
}

function nameParams(resource: Found): Params {
  const { routes, parent, noun } = resource;
  const above = parent ? paramsOf(parent) : { scope: [], id: [] };
  const inherited = [...above.scope, ...above.id.map(({ name }) => name)];
  const taken = new Set(inherited);
  const length = idLength(resource);
  const toRecord = routes.detail ?? routes.update ?? routes.delete;
  const listed = (routes.list ?? routes.create ?? toRecord)?.path.params ?? [];
  const scopeLength = routes.list || routes.create ? paramCount(resource.collection) : listed.length - length;
  const scope = [
    ...inherited,
    ...listed.slice(inherited.length, scopeLength).map((name) => claim(taken, paramName(name))),
  ];
  const params = toRecord && length > 0 ? toRecord.path.params.slice(-length) : [];
  const fieldFor = (written: string, meaning = written): string | undefined => {
    const declared = toRecord?.parameters.find((each) => each.in === "path" && each.name === written);
    return isResourceObject(sentRecord(resource)) ? "id" : fieldForParam(recordOf(resource), noun, meaning, declared);
  };
  const id = params.map((written, at) => {
    // One field cannot fill two parameters. The earlier one then names whose record it is.
    const isShared = params.slice(at + 1).some((later) => fieldFor(later) === fieldFor(written));
    const owner = recordOf(resource).find("owner") && fieldFor(written, "owner");
    const field = isShared ? owner : fieldFor(written);
    const qualified = paramName(`${noun}_${snake(written)}`);
    return { name: claim(taken, ...(GENERIC.test(written) ? [] : [paramName(written)]), qualified), field, written };
  });
  return { scope, id };
}

/** `rest` names the parameters beyond the Resource's own. */
export function pathFor(resource: Found, { path }: Endpoint, onRecord: boolean, rest: readonly string[] = []): string {
  const { scope, id } = paramsOf(resource);
  const ids = onRecord ? id.map(({ name, field }) => (field && field !== name ? `${name}:${field}` : name)) : [];
  return spellPath(path, [...scope.slice(0, path.params.length - ids.length - rest.length), ...ids, ...rest]);
}
