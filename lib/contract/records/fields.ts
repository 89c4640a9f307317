import type { Resource } from "@/lib/contract/catalog";
import { dropHidden } from "@/lib/contract/hidden";
import { valueAt } from "@/lib/contract/values";
import { type Json, type JsonObject, own } from "@/lib/platform/json";
import { isSame } from "./compare";

export type FieldReader = (field: string) => Json | undefined;

/** Reads fields in the form in which they are written. Undefined for one that cannot be read, or may not be shown. */
export function fieldReader(resource: Resource, raw: JsonObject | null): FieldReader {
  const record = dropHidden(resource.dropped, raw ?? {});
  return (name) => {
    const declared = resource.fields.get(name)?.declared;
    if (declared ? declared.write_only : resource.http.declared_only) return undefined;
    return declared?.read_at === undefined ? own(record, name) : valueAt(record, declared.read_at);
  };
}

export function readField(resource: Resource, raw: JsonObject, field: string): Json | undefined {
  return fieldReader(resource, raw)(field);
}

export function sameValue(resource: Resource, field: string, a: Json, b: Json): boolean {
  return isSame(resource.fields.get(field)?.declared ?? {}, a, b);
}
