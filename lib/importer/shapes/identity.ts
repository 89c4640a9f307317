import { snake } from "@/lib/importer/words";
import type { Parameter } from "./parameter";
import type { Shape } from "./shape";

const SYNONYMS: Record<string, string[]> = {
  pk: ["id"],
  index: ["number", "iid"],
  number: ["iid"],
  username: ["login", "handle", "name"],
  login: ["username"],
  id: ["uuid", "sid", "gid", "uid", "pk"],
};

/** Fields by which a path names a record when it does not use its id. */
export const HANDLES = ["login", "username", "slug", "key", "code", "handle", "name", "path", "title"];

const usable = (record: Shape, names: readonly string[]): string[] =>
  names
    .map((name) => record.find(name))
    .filter((name) => name !== undefined)
    .filter((name) => record.at(name).isScalar && record.at(name).type !== "boolean" && /^[\w$-]+$/.test(name));

/** The field that holds a value of this type and names the record: its id, or a handle where the id is a number. */
export function namingField(record: Shape, type: string, description = ""): string | undefined {
  const hinted = /\b(id|uuid|slug|username|login|name|number|key)s?\b/i.exec(description)?.[1]?.toLowerCase();
  const isText = type === "string" && /^(integer|number)$/.test(record.at(record.find("id") ?? "id").type);
  const hints = hinted ? [hinted, ...(SYNONYMS[hinted] ?? [])] : [];
  const handles = type === "integer" ? [] : HANDLES;
  const byType = isText ? [...handles, "id"] : ["id", ...(SYNONYMS.id ?? []), ...handles];
  // "The name of a user" is a login, where the record has one.
  return usable(record, [...(hinted === "name" ? ["login", "username"] : []), ...hints, ...byType])[0];
}

/** The field of a record that fills a path parameter. Undefined where nothing in the record fits. */
export function fieldForParam(record: Shape, noun: string, name: string, declared?: Parameter): string | undefined {
  const word = snake(name);
  const type = declared?.shape.type ?? "unknown";
  const [exact] = usable(record, [name]);
  // Beside an `id`, a ticket's own `ticket_id` is most often a number for display.
  const [id] = word === `${noun}_id` ? usable(record, ["id"]) : [];
  const fits = (field: string): boolean => type === "unknown" || record.at(field).types.includes(type);
  if (exact) return id && record.at(exact).get("format") !== "uuid" && (fits(id) || !fits(exact)) ? id : exact;

  const parts = word.split("_");
  const last = parts.at(-1) ?? word;
  const holder = record.find(word) ?? (word.startsWith(noun) ? undefined : record.find(parts.slice(0, -1).join("_")));
  if (holder && record.at(holder).type === "object" && /^[\w-]+$/.test(holder)) {
    const inner = record.at(holder);
    const field = usable(inner, [last])[0] ?? namingField(inner, type);
    if (field) return `${holder}.${field}`;
  }
  const endings = parts.map((_, at) => parts.slice(at).join("_"));
  const glued = /(name|id|key|slug|path)$/.exec(last)?.[1] ?? last;
  const synonyms = Object.hasOwn(SYNONYMS, last) ? (SYNONYMS[last] ?? []) : [];
  const qualified =
    last === "name" ? [...record.properties.keys()].filter((each) => snake(each).endsWith("_name")) : [];
  const stem = /^(key|name|slug|index|number)$/.test(last) ? [parts.slice(0, -1).join("_")] : [];
  const candidates = [...endings, `${noun}_${last}`, ...synonyms, glued, ...qualified, ...stem];
  return usable(record, candidates)[0] ?? namingField(record, type, declared?.description);
}

/** Whether two names for one place in a path ask for different fields of a record, as `{id}` and `{name}` do. */
export function areDifferentIds(record: Shape, noun: string, names: readonly [string, string]): boolean {
  const [a, b] = names.map((name) => {
    const words = snake(name).split("_");
    const isPlain = !words.includes("or") && ["id", "uuid", "number", ...HANDLES].includes(words.at(-1) ?? "");
    return isPlain ? fieldForParam(record, noun, name) : undefined;
  });
  return a !== undefined && b !== undefined && a !== b;
}
