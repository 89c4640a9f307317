import { crc32 } from "node:zlib";
import pluralize from "pluralize";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";
import type { Route } from "./routes";

// What each GET of a document gives, and the records behind it.

export const RECORD_COUNT = 3;
/** The record that the bench works on. Any other that changes was the wrong one. */
export const MIDDLE = 1;

/** An object within an answer or a body. In `at`, "0" stands for the item of a list. */
export type Place = { at: string[]; value: JsonObject };

/** The records that several routes share. */
export type Table = { samples: JsonObject[]; idFields: Set<string>; records: JsonObject[] };

export interface View {
  readonly route: Route;
  readonly isList: boolean;
  /** Where the answer holds its record, or its first one. */
  readonly at: readonly string[];
  readonly sample: JsonObject;
  /** The fields that the last parameters of its path name. */
  readonly idFields: readonly string[];
  table: Table;
}

const ABOUT_A_LIST =
  /total|count|page|limit|offset|marker|cursor|next|prev|uri|start|end|order|position|chunk|more|^(id|status|providername|datetimeutc)$/;
/** Each of these differs from record to record, and from the others, so that the wrong one finds nothing. */
const NAMING = ["id", "sid", "name", "key", "number", "username", "slug"];

export const plain = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, "");
export const above = (shape: string): string => shape.slice(0, shape.lastIndexOf("/"));
export const lastWord = (shape: string): string => plain(shape.split("/").findLast((each) => plain(each)) ?? "");

export function keyIn(record: JsonObject, name: string): string | undefined {
  return Object.keys(record).find((key) => plain(key) === plain(name));
}

/** The objects in a value, the shallowest first. */
export function placesIn(value: Json): Place[] {
  const found: { at: string[]; value: Json }[] = [{ at: [], value }];
  for (const { at, value } of found) {
    if (typeof value !== "object" || value === null || at.length >= 3) continue;
    const members = Object.entries(value).slice(0, Array.isArray(value) ? 1 : undefined);
    found.push(...members.map(([key, member]) => ({ at: [...at, key], value: member })));
  }
  return found.filter((each): each is Place => isObject(each.value));
}

/** The place that has the most of a record's fields. */
export function placeLike(value: Json, record: JsonObject): Place | undefined {
  const shared = ({ value }: Place): number => Object.keys(value).filter((key) => keyIn(record, key)).length;
  return placesIn(value)
    .filter((place) => shared(place) > 0 && !keyIn(record, place.at[0] ?? "/"))
    .sort((a, b) => shared(b) - shared(a))[0];
}

/** The field that a path parameter names: one of its name, else of its last or its first word. */
export function fieldOf(record: JsonObject, param: string): string | undefined {
  const words = param.split(/[_-]|(?<=[a-z])(?=[A-Z])/);
  return [param, words.slice(-2).join(""), words.slice(1).join(""), words.at(-1) ?? "", words[0] ?? ""]
    .map((name) => keyIn(record, name))
    .find((key) => key !== undefined && typeof record[key] !== "object");
}

function listIn(answer: Json, route: Route): Place | undefined {
  const lists = placesIn(answer).filter(({ at }) => at.length > 0 && at.indexOf("0") === at.length - 1);
  if (!isObject(answer)) return lists[0];
  const noun = pluralize.singular(lastWord(route.shape));
  const named = lists.find(({ at }) => [noun, "entry"].includes(pluralize.singular(plain(at.at(-2) ?? ""))));
  const scalars = Object.keys(answer).filter((key) => typeof answer[key] !== "object");
  const isEnvelope = scalars.filter((key) => ABOUT_A_LIST.test(plain(key))).length * 2 >= scalars.length;
  const isWrapper = Object.values(answer).some((each) => isObject(each) && "id" in each) && !named;
  return isEnvelope && !isWrapper ? (named ?? lists[0]) : undefined;
}

function viewOf(route: Route, shapes: ReadonlySet<string>): Omit<View, "table"> | null {
  const answer = route.answer();
  const param = route.shape.endsWith("{}") ? route.params.at(-1) : undefined;
  const noun = pluralize.singular(lastWord(route.shape));
  const isEnvelope = isObject(answer) && Object.values(answer).every((each) => typeof each === "object");
  const isOwn = ({ at }: Place): boolean =>
    at.length === 0 || (at.includes("0") ? shapes.has(above(route.shape)) : at.length === 1 && isEnvelope);
  const holders = placesIn(answer).filter((each) => isOwn(each) && fieldOf(each.value, param ?? "id"));
  const named = holders.find(({ at }) => pluralize.singular(plain(at[0] ?? "")) === noun);
  const exact = param ? holders.find(({ value }) => keyIn(value, param)) : undefined;
  const one = exact?.at.length === 0 ? exact : (named ?? holders.find(({ at }) => !at.includes("0")) ?? holders[0]);
  const list = param && one ? undefined : listIn(answer, route);
  const wrapped = placesIn(answer).find(({ at }) => isEnvelope && at.length === 1 && plain(at[0] ?? "") === noun);
  const place = list ?? (param || !one?.at.includes("0") ? one : undefined) ?? wrapped ?? placesIn(answer)[0];
  if (!place) return null;
  const count = list ? 0 : (/(\/\{\})*$/.exec(route.shape)?.[0].length ?? 0) / 3;
  const idFields = route.params.slice(route.params.length - count).flatMap((each) => fieldOf(place.value, each) ?? []);
  return { route, isList: Boolean(list), at: place.at, sample: place.value, idFields };
}

/** A list shares its records with the details whose paths add parameters to its own. */
export function viewsOf(routes: readonly Route[]): View[] {
  const reads = routes.filter(({ method }) => method === "GET");
  const shapes = new Set(reads.map(({ shape }) => shape));
  const tables = new Map<string, Table>();
  return reads.flatMap((route) => {
    const found = viewOf(route, shapes);
    if (!found) return [];
    // The parameters that its list has too say where a record lives.
    const list = reads.find(({ shape }) => shape === above(route.shape));
    const view = list && viewOf(list, shapes)?.isList ? { ...found, idFields: found.idFields.slice(-1) } : found;
    const key = route.shape.replace(/(\/\{\})+$/, "");
    const table = tables.get(key) ?? { samples: [], idFields: new Set<string>(), records: [] };
    tables.set(key, table);
    table.samples[view.isList ? "unshift" : "push"](view.sample);
    for (const field of view.idFields) table.idFields.add(field);
    return [{ ...view, table }];
  });
}

function naming(field: string, like: Json | undefined, at: number): Json {
  const number = (crc32(plain(field)) % 900) * 10 + 1000 + at;
  return typeof like === "number" ? number : String(number);
}

/** Whatever a record refers to by an id is the middle record of its kind. */
function linked(name: string, value: Json): Json {
  if (isObject(value) && "id" in value) return { ...value, id: naming("id", value.id, MIDDLE) };
  return /_id$/.test(name) && typeof value !== "object" ? naming("id", value, MIDDLE) : value;
}

export function fillTable({ samples, idFields, records }: Table): void {
  const sample: JsonObject = Object.assign({}, ...samples);
  for (let at = records.length; at < RECORD_COUNT; at++) {
    const fields = Object.entries(structuredClone(sample)).map(([name, value]) => {
      const isNaming = idFields.has(name) || (NAMING.includes(plain(name)) && typeof value !== "object");
      return [name, isNaming ? naming(name, value, at) : linked(name, value)];
    });
    records.push(Object.fromEntries(fields));
  }
}
