import { isObject, type Json } from "@/lib/platform/json";
import type { Credential } from "./credential";

const MASK = "[redacted]";
/** A shorter text turns up in ordinary data, and masking it would spoil records without keeping anything secret. */
const SHORTEST = 4;
/** The same for keys, where a false match would also rename a hidden field and so reveal it. */
const SHORTEST_IN_KEYS = 12;

function inUrls(text: string): string[] {
  const inForm = new URLSearchParams({ "": text }).toString().slice(1);
  const inPath = encodeURIComponent(text.toWellFormed());
  // Go, Python and PHP escape these too, when they build a link to the next page.
  const strict = inPath.replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
  const upper = [inForm, inPath, strict, strict.replaceAll("%20", "+")];
  return [...upper, ...upper.map((each) => each.replace(/%\w\w/g, (code) => code.toLowerCase()))];
}

function inMarkup(text: string): string[] {
  const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const quoted = (double: string, single: string): string => escaped.replaceAll('"', double).replaceAll("'", single);
  return [escaped, quoted("&quot;", "&#39;"), quoted("&quot;", "&#x27;"), quoted("&#34;", "&#39;")];
}

function spellingsOf(text: string): string[] {
  const inJson = JSON.stringify(text).slice(1, -1);
  return [text, inJson, inJson.replaceAll("/", "\\/"), ...inUrls(text), ...inMarkup(text)];
}

export interface Redactor {
  text(value: string): string;
  /** False only where `json` would change nothing in what this text parses to. */
  mayMask(text: string): boolean;
  json(value: Json): Json;
}

/** Masks secrets that an App echoes, as they were sent or as a URL, JSON or markup escapes them. */
export function redactor(sensitive: readonly string[]): Redactor {
  const spellings = [...new Set(sensitive.flatMap(spellingsOf))]
    .filter((spelling) => spelling.length >= SHORTEST)
    .sort((a, b) => b.length - a.length);
  const inKeys = spellings.filter((spelling) => spelling.length >= SHORTEST_IN_KEYS);
  const mask = (value: string, secrets: string[]): string =>
    secrets.reduce((masked, secret) => masked.replaceAll(secret, MASK), value);

  function json(value: Json): Json {
    if (typeof value === "string") return mask(value, spellings);
    if (Array.isArray(value)) return value.map(json);
    if (isObject(value)) return Object.fromEntries(Object.entries(value).map(([k, v]) => [mask(k, inKeys), json(v)]));
    return typeof value !== "boolean" && value !== null && spellings.includes(String(value)) ? MASK : value;
  }
  // Unless an escape or a number spells it another way, a secret in a value is in the text too.
  const isNumber = spellings.some((spelling) => !Number.isNaN(Number(spelling)));
  const mayMask = (text: string): boolean =>
    isNumber || text.includes("\\") || spellings.some((spelling) => text.includes(spelling));
  return { text: (value) => mask(value, spellings), mayMask, json };
}

const made = new WeakMap<Credential, Redactor>();

export function redactorOf(credential: Credential): Redactor {
  const found = made.get(credential) ?? redactor(credential.sensitive);
  made.set(credential, found);
  return found;
}

export function isMasked(text: string): boolean {
  return text.includes(MASK);
}
