import type { Resource } from "@/lib/contract/catalog";
import { dropHidden } from "@/lib/contract/hidden";
import { canonicalText, valueAt } from "@/lib/contract/values";
import { type Json, type JsonObject, own } from "@/lib/platform/json";

const INSTANT = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,3}(\d{0,9}))?)?(?:Z|[+-]\d\d:?\d\d)$/i;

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

/** A time with a zone as one text for each instant. It keeps the digits below a millisecond, which Date drops. */
function instantOf(text: string): string {
  const match = INSTANT.exec(text);
  const time = match ? Date.parse(text) : Number.NaN;
  return Number.isNaN(time) ? canonicalText(text) : `@${time}.${(match?.[1] ?? "").padEnd(9, "0")}`;
}

export function sameValue(resource: Resource, field: string, a: Json, b: Json): boolean {
  const declared = resource.fields.get(field)?.declared;
  const isInstant = declared?.format === "date-time" || declared?.type === "date-time";
  const spell = (value: Json): string => {
    if (value !== null && !Array.isArray(value)) {
      // JSON:API spells every id as a string, whatever was written.
      if (declared?.relationship && typeof value !== "object") return String(value);
      return isInstant && typeof value === "string" ? instantOf(value) : canonicalText(value);
    }
    const items = (value ?? []).map(spell);
    return `[${(declared?.unordered ? items.sort() : items).join()}]`;
  };
  return spell(a) === spell(b);
}
