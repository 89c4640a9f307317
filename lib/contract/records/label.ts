import type { Hidden, Resource } from "@/lib/contract/catalog";
import { dropHidden, isPlaceHidden } from "@/lib/contract/hidden";
import { segmentsOf, textOf } from "@/lib/contract/values";
import type { JsonObject } from "@/lib/platform/json";
import { shownValue } from "./record";
import { pathValueFault } from "./target";

const LONGEST_LABEL = 200;
const PLACEHOLDER = /\{([^{}]+)\}/g;
const WEB_ADDRESS = /^https?:\/\//i;

/** Whether a `display_field` or `url_field` is a template, as opposed to the name of one field. */
export function isTemplate(declared: string): boolean {
  return /[{}]/.test(declared);
}

export function fillFields(template: string, valueFor: (field: string) => string): string {
  return template.replace(PLACEHOLDER, (_whole, field: string) => valueFor(field));
}

/** The fields that a `display_field` or `url_field` reads. */
export function fieldsIn(declared: string): string[] {
  return isTemplate(declared) ? [...declared.matchAll(PLACEHOLDER)].map(([, field = ""]) => field) : [declared];
}

/** Whether a `display_field` or `url_field` of this Resource reads anything that is hidden. */
export function readsHidden(resource: Resource, declared: string | null, hidden: Hidden = resource.dropped): boolean {
  return (declared === null ? [] : fieldsIn(declared)).some((field) => {
    const at = resource.fields.get(field)?.declared.read_at;
    return [[field], field.split("."), segmentsOf(at ?? "")].some((place) => isPlaceHidden(hidden, place));
  });
}

function textReader(resource: Resource, raw: JsonObject): (field: string) => string {
  const record = dropHidden(resource.dropped, raw);
  return (field) => textOf(shownValue(resource, record, field)) ?? "";
}

/** Null for a text with nothing to read in it. */
export function asLabel(text: string): string | null {
  if (text.trim() === "") return null;
  if (text.length <= LONGEST_LABEL) return text;
  return `${text.slice(0, LONGEST_LABEL - 1).replace(/\p{Surrogate}$/u, "")}…`;
}

export function recordLabel(resource: Resource, raw: JsonObject): string | null {
  const { displayField } = resource;
  if (displayField === null || readsHidden(resource, displayField)) return null;
  const read = textReader(resource, raw);
  if (!isTemplate(displayField)) return asLabel(read(displayField));
  return fieldsIn(displayField).some(read) ? asLabel(fillFields(displayField, read).trim()) : null;
}

/**
 * A web address, or from a template a path below the Connection's base URL. It becomes a link in the console, so it is
 * never `javascript:` or the like.
 */
export function recordUrl(resource: Resource, raw: JsonObject): string | null {
  const { urlField } = resource;
  if (urlField === null || readsHidden(resource, urlField)) return null;
  const read = textReader(resource, raw);
  if (!isTemplate(urlField)) return isWebAddress(read(urlField)) ? read(urlField) : null;
  if (fieldsIn(urlField).some((field) => pathValueFault(read(field)))) return null;
  const url = fillFields(urlField, (field) => encodeURIComponent(read(field)));
  return url.startsWith("/") || isWebAddress(url) ? url : null;
}

function isWebAddress(url: string): boolean {
  return WEB_ADDRESS.test(url) && URL.canParse(url);
}
