import type { BoundResource } from "@/lib/calls/resolve";
import type { Change, Mismatch, Resource } from "@/lib/contract/catalog";
import { textOf, textsIn } from "@/lib/contract/values";
import { type Json, type JsonObject, own } from "@/lib/platform/json";

/** A record that a Step points to, and the field or parent parameter that has its id. */
export type Reference = { holder: string; resource: Resource; id: string };

export type FieldValue = readonly [field: string, value: Json | undefined];

type Shown = { input?: JsonObject | null; changes?: Change[]; drift?: Change[]; mismatches?: Mismatch[] };

/** Every value that a page shows for a Step. */
export function valuesOf({ input, changes = [], drift = [], mismatches = [] }: Shown): FieldValue[] {
  const differing = mismatches.map(({ field, expected, actual }) => ({ field, before: expected, after: actual }));
  const lines = [...changes, ...drift, ...differing];
  const inLines = lines.flatMap(({ field, before, after }) => [before, after].map((side): FieldValue => [field, side]));
  return [...inLines, ...Object.entries(input ?? {})];
}

export function referencesIn({ binding, resource }: BoundResource, values: readonly FieldValue[]): Reference[] {
  return values.flatMap(([holder, value]) => {
    const referenced = binding.app.resources.get(resource.fields.get(holder)?.references ?? "");
    if (!referenced) return [];
    return textsIn(value).flatMap((id) => (id === null ? [] : [{ holder, resource: referenced, id }]));
  });
}

/** The ancestors that one parameter identifies. An id of several parts, such as owner and repo, reads well as it is. */
export function ancestorsIn({ parent: resource }: Resource, parent: JsonObject): Reference[] {
  if (!resource) return [];
  const [holder = "", ...more] = resource.idParams;
  const id = more.length === 0 ? textOf(own(parent, holder)) : null;
  return [...(id === null ? [] : [{ holder, resource, id }]), ...ancestorsIn(resource, parent)];
}
