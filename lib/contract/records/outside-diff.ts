import type { Field, Mismatch, Resource } from "@/lib/contract/catalog";
import { dropHidden, type Place } from "@/lib/contract/hidden";
import { segmentsOf, unique } from "@/lib/contract/values";
import { isObject, type Json, type JsonObject, own } from "@/lib/platform/json";
import { driftSince } from "./diff";
import { declarationOf, placeOf, sameValue } from "./fields";
import { finderIn, isMerged, itemsOf, keyOf } from "./merged-list";

function overlap(a: Place, b: Place): boolean {
  return a.every((segment, at) => at >= b.length || segment === b[at]);
}

/** The list or object that holds what is at a place, or the place itself where that would be the whole record. */
function holderOf(place: Place): Place {
  return place.slice(0, Math.max(1, place.includes("*") ? place.indexOf("*") : place.length - 1));
}

/** Where a record may embed the one whose id a field holds: around the id, around its name, or as `owner` for `owner_id`. */
function embeddedAt(resource: Resource, name: string): Place[] {
  const { name_at } = declarationOf(resource, name);
  return [
    holderOf(placeOf(resource, name)),
    [name.replace(/(?:_id|Id)(s?)$/, "$1")],
    ...(name_at ? [holderOf(segmentsOf(name_at))] : []),
  ];
}

/** The places that change with a field. */
function reachOf(resource: Resource, name: string): Place[] {
  const place = placeOf(resource, name);
  const isId = declarationOf(resource, name).references || /(?:^id|_id|Id)s?$/.test(place.at(-1) ?? "");
  if (isId) return embeddedAt(resource, name);
  return [place.includes("*") ? holderOf(place) : place];
}

function followersOf(resource: Resource, written: JsonObject): string[] {
  return [...resource.fields.values()]
    .filter(({ declared }) => declared.follows?.some((name) => Object.hasOwn(written, name)))
    .map(({ name }) => name);
}

/** The fields that a write may change: its own, those that follow from them, and those that read the same places. */
export function fieldsChangingWith(resource: Resource, written: JsonObject, record: JsonObject): string[] {
  const changing = [...Object.keys(written), ...followersOf(resource, written)];
  const reach = changing.flatMap((name) => reachOf(resource, name));
  const visible = [...resource.fields.keys(), ...Object.keys(dropHidden(resource.dropped, record))];
  const reached = visible.filter((name) => reach.some((place) => overlap(place, placeOf(resource, name))));
  return unique([...changing, ...reached]);
}

function idsOf(value: Json): Json {
  if (Array.isArray(value)) return value.map(idsOf);
  return isObject(value) ? (own(value, "id") ?? value) : value;
}

/** Whether only the inside of a referenced record changed, which is no change of the record that embeds it. */
function isOfAnotherRecord(resource: Resource, { field, expected, actual }: Mismatch): boolean {
  if (declarationOf(resource, field).references) return sameValue(resource, field, idsOf(expected), idsOf(actual));
  const place = placeOf(resource, field);
  const embeds = ({ name, declared }: Field): boolean =>
    declared.references !== undefined && embeddedAt(resource, name).some((other) => overlap(place, other));
  return [...resource.fields.values()].some(embeds);
}

/** Of a merged list, the items that were not written. Null if there are none, and for any other written field. */
function unwrittenPart(resource: Resource, line: Mismatch, written: Json): Mismatch | null {
  const declared = declarationOf(resource, line.field);
  if (!isMerged(declared)) return null;
  const [findWritten, findOld] = [finderIn(declared, written), finderIn(declared, line.expected)];
  // The App gives a key to an item that was written without one.
  const adds = itemsOf(written).some((item) => keyOf(declared, item) === null);
  const expected = itemsOf(line.expected).filter((item) => !findWritten(item));
  const actual = itemsOf(line.actual).filter((item) => !findWritten(item) && (!adds || findOld(item)));
  return expected.length + actual.length > 0 ? { ...line, expected, actual } : null;
}

/** The visible fields that differ from `before`, though the diff, which wrote `asked`, does not account for them. */
export function findChangesOutside(
  resource: Resource,
  asked: JsonObject,
  before: JsonObject,
  raw: JsonObject,
): Mismatch[] {
  const following = followersOf(resource, asked);
  const changing = fieldsChangingWith(resource, asked, { ...before, ...raw });
  return driftSince(resource, before, raw).flatMap(({ before: expected = null, after: actual = null, ...words }) => {
    const line: Mismatch = { ...words, expected, actual, outside_diff: true };
    const written = own(asked, line.field);
    if (declarationOf(resource, line.field).volatile || following.includes(line.field)) return [];
    if (written !== undefined) return unwrittenPart(resource, line, written) ?? [];
    return changing.includes(line.field) || isOfAnotherRecord(resource, line) ? [] : [line];
  });
}
