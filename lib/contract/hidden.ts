import { pointer } from "@/lib/platform/errors";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";
import type { Hidden } from "./catalog";

export type Place = readonly string[];

export function hiddenAt(places: readonly Place[]): Hidden {
  const hidden = new Map<string, Place[]>();
  for (const [first, ...rest] of places) {
    if (first !== undefined) hidden.set(first, [...(hidden.get(first) ?? []), rest]);
  }
  return hidden;
}

/** What is left of each hidden place after a step to `key`. `open` are the places that earlier steps have entered. */
export function stepInto(hidden: Hidden, open: readonly Place[], key: string): readonly Place[] {
  const started = hidden.get(key) ?? [];
  if (open.length === 0) return started;
  return [...started, ...open.filter(([next]) => next === key || next === "*").map((place) => place.slice(1))];
}

export function isReached(open: readonly Place[]): boolean {
  return open.some((place) => place.length === 0);
}

export function isHidden(hidden: Hidden, field: string): boolean {
  return isReached(stepInto(hidden, [], field));
}

/** Whether a nested place is hidden, or lies within one that is. */
export function isPlaceHidden(hidden: Hidden, place: Place): boolean {
  let open: readonly Place[] = [];
  return place.some((key) => {
    open = stepInto(hidden, open, key);
    return isReached(open);
  });
}

function drop(hidden: Hidden, value: Json, open: readonly Place[]): Json {
  if (typeof value !== "object" || value === null) return value;
  const kept: [string, Json][] = [];
  for (const [key, member] of Object.entries(value)) {
    const inner = stepInto(hidden, open, key);
    if (!isReached(inner)) kept.push([key, drop(hidden, member, inner)]);
  }
  return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
}

/** At any depth, because Apps embed records in one another and wrap them in envelopes. */
export function dropHidden(hidden: Hidden, value: JsonObject): JsonObject;
export function dropHidden(hidden: Hidden, value: Json): Json;
export function dropHidden(hidden: Hidden, value: Json): Json {
  return hidden.size === 0 ? value : drop(hidden, value, []);
}

/** JSON Pointers to the hidden places that a value fills. */
export function findHidden(hidden: Hidden, value: Json, open: readonly Place[] = []): string[] {
  if (hidden.size === 0 || !(isObject(value) || Array.isArray(value))) return [];
  return Object.entries(value).flatMap(([key, member]) => {
    const inner = stepInto(hidden, open, key);
    return (isReached(inner) ? [""] : findHidden(hidden, member, inner)).map((rest) => pointer(key) + rest);
  });
}
