import { unique } from "@/lib/contract/values";
import { isObject, type Json, own } from "@/lib/platform/json";
import { isSame, itemsOf, itemsSince } from "./rows";

/**
 * The lists in which nothing means everything, by their keys in a form's draft. To or from nothing, their items do not
 * add up: of [a, b], one person's [a] and another's [b] would merge to no limit at all.
 */
const LIMITS: Record<string, string> = {
  customers: "the customers",
  connections: "a rule's Connections",
  operations: "a rule's operations",
  "approvers.roles": "a rule's approvers",
};

type Place = { path: string[]; uncombined: Set<string> };

/** `order`, with each id that only `other` has put after the one that it follows there, and after what is new. */
function interleave(order: readonly string[], other: readonly string[]): string[] {
  const all = [...order];
  let at = 0;
  for (const id of other) {
    if (!all.includes(id)) {
      while (at < all.length && !other.includes(all[at] ?? "")) at++;
      all.splice(at, 0, id);
    }
    at = all.indexOf(id) + 1;
  }
  return all;
}

function mergeLists(place: Place, ...lists: [base: Json[], mine: Json[], theirs: Json[]]): Json[] {
  const base = itemsOf(lists[0]);
  const mine = itemsSince(base, lists[1]);
  // A row that they added must not be taken for one that I removed, and go with it.
  const theirs = itemsSince(base, lists[2], (id) => !mine.has(id));
  const [old, my, their] = [[...base.keys()], [...mine.keys()], [...theirs.keys()]];
  const hasMoved = !isSame(
    old.filter((id) => mine.has(id)),
    my.filter((id) => base.has(id)),
  );
  return (hasMoved ? interleave(my, their) : interleave(their, my))
    .map((id) => mergeAt(place, base.get(id), mine.get(id), theirs.get(id)))
    .filter((item) => item !== undefined);
}

function mergeAt<Value>(place: Place, base: Value, mine: Value, theirs: Value): Value {
  if (isSame(mine, base)) return theirs;
  if (isSame(theirs, base) || isSame(theirs, mine)) return mine;
  if (Array.isArray(mine) && Array.isArray(theirs)) {
    const old = Array.isArray(base) ? base : [];
    const merged = mergeLists(place, old, mine, theirs);
    const limit = own(LIMITS, place.path.join("."));
    if (!limit || [old, mine, theirs, merged].every(({ length }) => length > 0)) return merged as Value;
    place.uncombined.add(limit);
  }
  if (!isObject(mine) || !isObject(theirs)) return mine;
  const old = isObject(base) ? base : {};
  const merged = unique([...Object.keys(mine), ...Object.keys(theirs)]).map((key) => [
    key,
    mergeAt({ ...place, path: [...place.path, key] }, own(old, key), own(mine, key), own(theirs, key)),
  ]);
  return Object.fromEntries(merged.filter(([, value]) => value !== undefined));
}

/** Two changes of `base` in one. Where both changed the same value, `mine` holds. */
export function merge<Value>(base: Value, mine: Value, theirs: Value): Value {
  return mergeAt({ path: [], uncombined: new Set() }, base, mine, theirs);
}

/** In words, the lists that both changed and of which `merge` keeps only mine. */
export function uncombinedIn<Value>(base: Value, mine: Value, theirs: Value): string[] {
  const uncombined = new Set<string>();
  mergeAt({ path: [], uncombined }, base, mine, theirs);
  return [...uncombined];
}
