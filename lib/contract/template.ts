import { pointer } from "@/lib/platform/errors";
import type { Json } from "@/lib/platform/json";

/** `{name:field}` in a path or a pattern. `field` is null for a plain `{name}`. */
export type Param = { readonly name: string; readonly field: string | null };

/** Stands for the Step's marker in a probe. */
export const MARKER_PARAM = "marker";

const PARAM = /\{([A-Za-z_][\w-]*)(?::([\w.$-]+))?\}/g;
const LITERAL_PATH = /^\/(?!\/)(?:[\w.~!$&'()*+,;=:@/-]|%[\dA-Fa-f]{2})*$/;
const DOT_SEGMENT = /\/(?:\.|%2e){1,2}(?:\/|$)/i;
const LONGEST_PATH = 2000;

export function isPathTemplate(text: string): boolean {
  if (text.length > LONGEST_PATH) return false;
  const sample = fillTemplate(text, () => "x");
  return LITERAL_PATH.test(sample) && !DOT_SEGMENT.test(sample);
}

export function paramsOf(template: string): Param[] {
  return [...template.matchAll(PARAM)].map(([, name = "", field]) => ({ name, field: field ?? null }));
}

export function paramNames(template: string): string[] {
  return paramsOf(template).map((param) => param.name);
}

/** One pass, so that braces within a value are never read as a parameter. */
export function fillTemplate(template: string, valueFor: (param: Param) => string): string {
  return template.replace(PARAM, (_whole, name: string, field?: string) => valueFor({ name, field: field ?? null }));
}

/** The parameter of a value that is nothing but `{name}`. */
export function wholeParam(value: Json): Param | null {
  return typeof value === "string" && value.replace(PARAM, "\0") === "\0" ? (paramsOf(value)[0] ?? null) : null;
}

/** The parameters in a body, each with its JSON Pointer. Only a whole value is one, so none can alter a text around it. */
export function bodyParams(value: Json | undefined, at = ""): (Param & { at: string })[] {
  if (typeof value === "object" && value !== null)
    return Object.entries(value).flatMap(([key, member]) => bodyParams(member, at + pointer(key)));
  const param = wholeParam(value ?? null);
  return param ? [{ ...param, at }] : [];
}

/** Whether a parameter of a read is a JSON Pointer into its body. */
export function isBodyParam(method: string, name: string): boolean {
  return method !== "GET" && name.startsWith("/");
}

/** For a value of the form "{input.name}", the name. */
export function inputNameOf(value: Json): string | null {
  return (typeof value === "string" && /^\{input\.([^{}]+)\}$/.exec(value)?.[1]) || null;
}

/** The properties of the input to which a tool's arguments give a place of their own, each with its JSON Pointer. */
export function inputPlaces(value: Json, at = ""): { name: string; at: string }[] {
  if (typeof value === "object" && value !== null)
    return Object.entries(value).flatMap(([key, member]) => inputPlaces(member, at + pointer(key)));
  const name = inputNameOf(value);
  return name === null ? [] : [{ name, at }];
}
