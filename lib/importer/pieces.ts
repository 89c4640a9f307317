import { createHash } from "node:crypto";
import { canonicalText } from "@/lib/contract/values";
import { pointer } from "@/lib/platform/errors";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";

// A Contract is compared piece by piece: a field, a filter, an action, one key of an operation. Under `imported` it
// keeps two short digests of each piece that an import made, one of its place and one of its value.

const DIGEST_LENGTH = 5;

/** The objects whose members are pieces, or hold them. */
const OPENED =
  /^(|\/(permissions|http|tools|operations(\/\w+)?|list(\/(query|filters|sorts))?|descriptor(\/(fields|actions|mutation(\/\w+(\/properties)?)?))?))$/;
/** Lists whose items are known by their routes. */
const LISTED = /^\/(tools|descriptor\/actions)$/;

export const isOpened = (path: string): boolean => OPENED.test(path);
export const isListed = (path: string): boolean => LISTED.test(path);

export function digest(value: Json): string {
  return createHash("sha256").update(canonicalText(value)).digest("base64url").slice(0, DIGEST_LENGTH);
}

/** The members of an opened object, or the items of a list by route. A second action on a route goes by its key. */
export function membersOf(value: Json | undefined, path: string): Map<string, Json> {
  if (!isListed(path)) return new Map(Object.entries(isObject(value) ? value : {}));
  const members = new Map<string, Json>();
  for (const item of Array.isArray(value) ? value.filter(isObject) : []) {
    const route = `${item.method} ${String(item.path).replace(/\{[^{}]*\}/g, "{}")}`;
    members.set(members.has(route) ? `${route} ${item.key}` : route, item);
  }
  return members;
}

export function marksOf(value: Json, path = ""): string {
  const own = digest(path) + digest(value);
  if (!isOpened(path)) return own;
  return own + [...membersOf(value, path)].map(([name, member]) => marksOf(member, path + pointer(name))).join("");
}

/** Gives the digest of what the import made at a place, if it made anything there. */
export function readMarks(marks = ""): (path: string) => string | undefined {
  const pairs = new Map<string, string>();
  for (let at = 0; at < marks.length; at += 2 * DIGEST_LENGTH) {
    pairs.set(marks.slice(at, at + DIGEST_LENGTH), marks.slice(at + DIGEST_LENGTH, at + 2 * DIGEST_LENGTH));
  }
  return (path) => pairs.get(digest(path));
}

/** A Contract's own keys, which are compared as one more Resource would be. */
export function headOf(contract: object): JsonObject {
  const { resources: _, imported: __, ...head } = contract as JsonObject;
  return head;
}

/** Where `imported` holds the marks of the head. */
export const HEAD = "app";
