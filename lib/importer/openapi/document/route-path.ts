import { isPathTemplate } from "@/lib/contract/template";
import { snake } from "@/lib/importer/words";

const PARAM = /\{([^{}]+)\}/g;

/** Stands for any parameter among a path's segments. */
export const ANY = "{}";

/** A path of the document. */
export interface RoutePath {
  /** As it is sent, with the document's names in braces. */
  readonly template: string;
  /** Its words and parameters. `/jobs/{id}:cancel` and `/Jobs({id})/cancel.json` have three each. */
  readonly segments: readonly string[];
  readonly params: readonly string[];
}

/** Null for a path that a Contract cannot hold. */
export function parsePath(written: string): RoutePath | null {
  const template = written
    // Some documents tell two uses of one route apart by a fragment.
    .replace(/#.*/, "")
    .replace(/\(?\.(\{_?format\}|:format)\)?$/, ".json")
    .replace(/\/:(\w+)/g, "/{$1}")
    .replace(/\{[^{}]*\}|[^\x21-\x7e]+/gu, (text) =>
      text.startsWith("{") ? text : encodeURI(text.replace(/\p{Surrogate}/gu, "")),
    );
  if (!isPathTemplate(template.replace(PARAM, "{x}"))) return null;
  const segments = template
    .replace(/\.json$/, "")
    .replace(PARAM, `/${ANY}/`)
    .split(/[/:]/)
    .map((segment) => segment.replace(/^[('.,=]+|[)('.,=]+$/g, ""))
    .filter(Boolean);
  return { template, segments, params: [...template.matchAll(PARAM)].map(([, name = ""]) => name) };
}

/** The path with each parameter replaced by the text at its position. */
export function spellPath({ template }: RoutePath, params: readonly string[]): string {
  let at = 0;
  return template.replace(PARAM, () => `{${params[at++]}}`);
}

export function paramName(written: string): string {
  return /^[A-Za-z_][\w-]{0,60}$/.test(written) ? written : `_${snake(written)}`.replace(/^_([a-z])/, "$1");
}

export const shapeOf = (segments: readonly string[]): string => `/${segments.join("/")}`;
export const paramCount = (segments: readonly string[]): number => segments.filter((each) => each === ANY).length;

/** The segments that name something: not parameters, and not `api` or `v2`. */
export function wordsOf(segments: readonly string[]): string[] {
  return segments.filter((each) => snake(each) !== "" && !/^(api|rest|v?\d[\d.-]*((alpha|beta)\d*)?)$/i.test(each));
}

export function startsWith(segments: readonly string[], start: readonly string[]): boolean {
  return start.every((segment, at) => segments[at] === segment);
}
