import type { StandardOperation } from "@/lib/contract/catalog";
import { singular, snake } from "@/lib/importer/words";

/** What a tool's name says that it does, and to what kind of record. */
export type Meaning = { readonly kind: StandardOperation; readonly noun: string; readonly isSearch: boolean };

const VERBS: Readonly<Record<StandardOperation, readonly string[]>> = {
  list: ["list", "search", "query", "browse"],
  detail: ["get", "read", "retrieve", "fetch", "show", "describe", "view", "load", "lookup", "find"],
  create: ["create", "add", "insert", "new", "post"],
  update: ["update", "patch", "edit", "modify"],
  delete: ["delete", "remove", "destroy"],
};
const KINDS = new Map(
  Object.entries(VERBS).flatMap(([kind, verbs]) => verbs.map((verb) => [verb, kind as StandardOperation])),
);
/** From the likeliest verb to the likeliest noun, so that `post_list` lists posts and `list_update` updates a list. */
const ALSO_NOUNS = ["search", "list", "query", "view", "new", "post"];
const OTHER_WRITES =
  /^(write|set|put|save|upsert|send|move|rename|merge|archive|cancel|close|reset|drop|purge|clear|wipe|run|exec(ute)?)$/;
const FILLERS = /(^|_)(an?|the|one|single|all|by_id)(?=_|$)|_(details?|info)$/g;

/** The words with which every one of several names starts, as `jira` does in `jira_get_issue`. */
export function sharedPrefix(names: readonly string[]): string[] {
  const [first = [], ...others] = names.map((name) => snake(name).split("_"));
  const end = first.findIndex((word, at) => KINDS.has(word) || others.some((words) => words[at] !== word));
  return first.slice(0, Math.max(end, 0));
}

/** Reads `list_widgets`, `getWidget`, `widgets.update`, `API-retrieve-a-page` and `get_widget_by_id` alike. */
export function meaningOf(name: string, prefix: readonly string[]): Meaning | null {
  const words = snake(name).split("_");
  const verbs = words.flatMap((word, at) => (KINDS.has(word) ? [at] : []));
  const [at] = verbs.sort((a, b) => ALSO_NOUNS.indexOf(words[a] ?? "") - ALSO_NOUNS.indexOf(words[b] ?? ""));
  const verb = words[at ?? -1] ?? "";
  const kind = KINDS.get(verb);
  if (at === undefined || !kind) return null;
  const all = words.toSpliced(at, 1);
  const rest = (all.length > prefix.length ? all.slice(prefix.length) : all).join("_");
  const thing = snake(rest.replace(FILLERS, ""));
  const listed = kind === "detail" ? thing.replace(/_list$/, "") : thing;
  const noun = singular(listed);
  // Before the verb, a plural only names the collection, as in `widgets.get`.
  const isOfSeveral = noun !== thing && at < words.length - 1;
  const isList = kind === "list" || (kind === "detail" && isOfSeveral);
  // A write of several, such as `delete_entities`, is not the write of one record.
  if (!noun || (!isList && isOfSeveral)) return null;
  return { kind: isList ? "list" : kind, noun, isSearch: /^(search|query|find)$/.test(verb) };
}

/** Whether a name has a verb that changes something, whatever the tool's hints say. */
export function soundsLikeWrite(name: string): boolean {
  const words = snake(name).split("_");
  const verb = words.find((word) => KINDS.has(word) || OTHER_WRITES.test(word));
  return verb !== undefined && !VERBS.list.includes(verb) && !VERBS.detail.includes(verb);
}
