import type { Resource } from "@/lib/contract/catalog";
import { dropHidden, type Place } from "@/lib/contract/hidden";
import type { DeclaredField } from "@/lib/contract/schema/contract";
import { filterKeys, isDigest, segmentsOf, valueAt } from "@/lib/contract/values";
import { isObject, type Json, type JsonObject, own } from "@/lib/platform/json";
import { comparisonsOf, isSame } from "./compare";
import { digestOf } from "./digest";
import { isMerged, mergeItems, unheldItems } from "./merged-list";

export type FieldReader = (field: string) => Json | undefined;

/** What the Contract says of a visible field, which may be nothing. */
export function declarationOf(resource: Resource, field: string): DeclaredField {
  return resource.fields.get(field)?.declared ?? {};
}

/** Whether the Contract lets what is written to a field be read back. */
export function isReadBack(resource: Resource, field: string): boolean {
  const { write_only, appends } = declarationOf(resource, field);
  return !write_only && !appends;
}

export function placeOf(resource: Resource, field: string): Place {
  const { read_at } = declarationOf(resource, field);
  return read_at === undefined ? [field] : segmentsOf(read_at);
}

/** Whether a value has nothing at a place, as opposed to something that is not of the form which the place expects. */
export function lacks(value: Json | undefined, [segment, ...rest]: Place): boolean {
  if (value === undefined || segment === undefined) return value === undefined;
  if (Array.isArray(value)) return /^\d+$/.test(segment) && lacks(value[Number(segment)], rest);
  return isObject(value) && lacks(own(value, segment), rest);
}

function narrowed(value: Json, keys: readonly string[]): Json {
  if (Array.isArray(value)) return value.map((item) => narrowed(item, keys));
  return isObject(value) ? filterKeys(value, (key) => keys.includes(key)) : value;
}

/** Reads fields in the form in which they are written. Undefined for one that cannot be read, or may not be shown. */
export function fieldReader(resource: Resource, raw: JsonObject | null): FieldReader {
  const record = dropHidden(resource.dropped, raw ?? {});
  return (name) => {
    if (resource.fields.has(name) ? !isReadBack(resource, name) : resource.http.declared_only) return undefined;
    const declared = declarationOf(resource, name);
    const mayBeAbsent = declared.absent_when_unset || comparisonsOf(declared).includes("empty");
    if (mayBeAbsent && lacks(raw, placeOf(resource, name))) return null;
    const value = declared.read_at === undefined ? own(record, name) : valueAt(record, declared.read_at);
    return value && declared.read_keys ? narrowed(value, declared.read_keys) : value;
  };
}

export function readField(resource: Resource, raw: JsonObject, field: string): Json | undefined {
  return fieldReader(resource, raw)(field);
}

/** Either may be a digest. */
export function sameValue(resource: Resource, field: string, a: Json, b: Json): boolean {
  const declared = declarationOf(resource, field);
  if (isDigest(a) || isDigest(b)) return digestOf(declared, a).$digest === digestOf(declared, b).$digest;
  return isSame(declared, a, b);
}

/** Whether a field whose value is `held` shows what was written to it. */
export function showsWritten(resource: Resource, field: string, held: Json, written: Json): boolean {
  const declared = declarationOf(resource, field);
  if (!isMerged(declared) || !Array.isArray(written)) return sameValue(resource, field, held, written);
  return unheldItems(declared, held, written).length === 0;
}

/** What a field whose value is `held` holds once it is written. */
export function valueAfter(resource: Resource, field: string, held: Json | undefined, written: Json): Json {
  const declared = declarationOf(resource, field);
  return isMerged(declared) && Array.isArray(written) ? mergeItems(declared, held, written) : written;
}

/** Whether a field's values name records, so that their size and order mean nothing. */
export function holdsIds(resource: Resource, name: string): boolean {
  return !!resource.fields.get(name)?.references || /(^|_)ids?$|Ids?$/.test(name);
}
