import type { Resource } from "@/lib/contract/catalog";
import { dropHidden } from "@/lib/contract/hidden";
import { textOf } from "@/lib/contract/values";
import type { JsonObject } from "@/lib/platform/json";
import { shownValue } from "./record";

const LONGEST_LABEL = 200;

function shownText(resource: Resource, raw: JsonObject, name: string | null): string | null {
  return name === null ? null : textOf(shownValue(resource, dropHidden(resource.dropped, raw), name)) || null;
}

export function recordLabel(resource: Resource, raw: JsonObject): string | null {
  const label = shownText(resource, raw, resource.displayField);
  if (label === null || label.length <= LONGEST_LABEL) return label;
  return `${label.slice(0, LONGEST_LABEL - 1).replace(/\p{Surrogate}$/u, "")}…`;
}

/** It becomes a link in the console, so it is never `javascript:` or the like. */
export function recordUrl(resource: Resource, raw: JsonObject): string | null {
  const url = shownText(resource, raw, resource.urlField);
  return url !== null && /^https?:\/\//i.test(url) && URL.canParse(url) ? url : null;
}
