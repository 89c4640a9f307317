import { isObject, type Json, type JsonObject, own } from "@/lib/platform/json";

export function segmentsOf(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((segment) => segment.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** Whether `path` is the JSON Pointer `ancestor`, or leads into what that names. */
export function isWithin(path: string, ancestor: string): boolean {
  return path === ancestor || path.startsWith(`${ancestor}/`);
}

function descend(value: Json | undefined, segments: readonly string[]): Json | undefined {
  const [segment, ...rest] = segments;
  // `"owner": null` says that there is no owner, and so no id of one: that is a value, not a gap.
  if (segment === undefined || value === null) return value;
  if (!Array.isArray(value)) return isObject(value) ? descend(own(value, segment), rest) : undefined;
  if (segment !== "*") return /^\d+$/.test(segment) ? descend(value[Number(segment)], rest) : undefined;
  const items = value.map((item) => descend(item, rest));
  return items.every((item) => item !== undefined) ? items : undefined;
}

/** The value at a JSON Pointer, in which `*` stands for each item of a list. */
export function valueAt(value: Json, pointer: string): Json | undefined {
  return descend(value, segmentsOf(pointer));
}

/** The value of a field, or at a dotted path such as `owner.login`. */
export function valueOfField(record: JsonObject, field: string): Json | undefined {
  return Object.hasOwn(record, field) ? record[field] : descend(record, field.split("."));
}

/** A copy of `holder` with `value` at a JSON Pointer. What is missing on the way is made: a list for `0`, else an object. */
export function withValueAt(holder: Json | undefined, pointer: string, value: Json): Json {
  const put = (outer: Json | undefined, [segment, ...rest]: readonly string[]): Json => {
    if (segment === undefined) return value;
    if (Array.isArray(outer) ? /^\d+$/.test(segment) : segment === "0" && !isObject(outer)) {
      const [items, at] = [Array.isArray(outer) ? outer : [], Number(segment)];
      return items.toSpliced(at, 1, put(items[at], rest));
    }
    const members = isObject(outer) ? outer : {};
    return { ...members, [segment]: put(own(members, segment), rest) };
  };
  return put(holder, segmentsOf(pointer));
}

/** A copy of `object` that holds `value` at a nested place. */
export function withValue(object: JsonObject, [segment = "", ...rest]: readonly string[], value: Json): JsonObject {
  const inner = own(object, segment);
  return { ...object, [segment]: rest.length === 0 ? value : withValue(isObject(inner) ? inner : {}, rest, value) };
}

export function filterKeys<Value>(
  object: Record<string, Value>,
  keep: (key: string) => boolean,
): Record<string, Value> {
  return Object.fromEntries(Object.entries(object).filter(([key]) => keep(key)));
}

/** An object of those keys that have a value. */
export function collect(keys: Iterable<string>, valueFor: (key: string) => Json | undefined): JsonObject {
  const entries: [string, Json][] = [];
  for (const key of keys) {
    const value = valueFor(key);
    if (value !== undefined) entries.push([key, value]);
  }
  return Object.fromEntries(entries);
}

/** A string, number or boolean as it is spelled in a URL. Null for anything else. */
export function textOf(value: Json | undefined): string | null {
  return value === undefined || typeof value === "object" ? null : String(value);
}

/** A text for each item of a list, or for a single value. Null for one that is empty or has parts. */
export function textsIn(value: Json | undefined): (string | null)[] {
  return (Array.isArray(value) ? value : [value]).map((item) => textOf(item) || null);
}

export function parseInteger(digits: string): number | bigint {
  return Number.isSafeInteger(Number(digits)) ? Number(digits) : BigInt(digits);
}

export function isIntegerText(text: string): boolean {
  return /^(0|-?[1-9]\d{0,99})$/.test(text);
}

/** Equal for equal values, whatever the order of their keys. Unlike RFC 8785, it holds large integers as numbers. */
export function canonicalText(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(canonicalText).join()}]`;
  if (!isObject(value)) return typeof value === "string" ? JSON.stringify(value) : String(value);
  const members = Object.entries(value).map(([key, member]) => `${JSON.stringify(key)}:${canonicalText(member)}`);
  return `{${members.sort().join()}}`;
}

export function unique<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

export function mapValues<Key extends string, From, To>(
  object: Record<Key, From>,
  change: (value: From, key: Key) => To,
): Record<Key, To> {
  const entries = Object.entries<From>(object).map(([key, value]) => [key, change(value, key as Key)]);
  return Object.fromEntries(entries);
}

/** Stands for a value that was too large to keep. */
export type Digest = { $digest: string; bytes: number };

export function isDigest(value: Json | undefined): value is Digest {
  return isObject(value) && typeof value.$digest === "string" && typeof value.bytes === "number";
}
