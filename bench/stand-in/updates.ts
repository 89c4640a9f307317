import { listAt } from "@/lib/importer/shapes/loose-json";
import { Shape } from "@/lib/importer/shapes/shape";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";
import { above, fieldOf, fillTable, keyIn, lastWord, MIDDLE, placeLike, plain, type Table, type View } from "./records";
import { FILLER, type Route, sampleOf } from "./routes";

// The routes of a document that update one record, and the change that the bench makes with each.

export interface Update {
  readonly route: Route;
  /** Null where no GET of the document gives the record. */
  readonly table: Table | null;
  /** The fields that the last parameters of its path name, or that its body does if `isIdInBody`. */
  readonly idFields: readonly string[];
  readonly isIdInBody: boolean;
}

/** A field as it is written, with its key in the record. */
export type Change = { name: string; key: string; value: Json };

const UPDATES = /updat|patch|edit|modif/i;
/** The field that stands for those which a free-form record is given by its users. */
const OWN_FIELD = "colour";

const NONE = Shape.ofValue(null);

const shapePath = (at: readonly string[]): string[] => at.map((key) => (key === "0" ? "*" : key));

export const isJsonPatch = ({ body }: Route): boolean => body?.shape.items.properties.has("path") ?? false;

function isCalledUpdate(route: Route, hasRead: boolean): boolean {
  const { method, operationId, summary, body, query } = route;
  const takesFields = body ? /json|urlencoded/.test(body.type) : query.length > 0;
  if (method === "GET" || !takesFields || /creat/i.test(operationId)) return false;
  return method === "PATCH" || UPDATES.test(`${operationId} ${summary}`) || (method === "PUT" && hasRead);
}

/** The records that a parent's own record holds under the name that the route gives them. */
function embeddedTable(route: Route, views: readonly View[]): Table | null {
  const parent = views.find((each) => !each.isList && each.route.shape === above(above(route.shape)));
  const described = parent?.route.answerShape.at(...shapePath(parent.at)) ?? NONE;
  const key = described.find(lastWord(route.shape));
  const sample = key && (listAt(parent?.sample[key])[0] ?? sampleOf(described.at(key, "*")));
  if (!parent || !key || !isObject(sample)) return null;
  const table = { samples: [sample], idFields: new Set<string>(), records: [] };
  fillTable(parent.table);
  Object.assign(parent.table.records[MIDDLE] ?? {}, { [key]: table.records });
  return table;
}

function updateAt(route: Route, views: readonly View[]): Update | null {
  const at = (shape: string): View | undefined => views.find((each) => each.route.shape === shape);
  const same = at(route.shape);
  if (!isCalledUpdate(route, same?.isList === false)) return null;
  const param = route.shape.endsWith("{}") ? route.params.at(-1) : undefined;
  if (same && !same.isList && same.route.params.at(-1) === route.params.at(-1))
    return { route, table: same.table, idFields: same.idFields, isIdInBody: false };
  if (!param) {
    const detail = at(`${route.shape}/{}`);
    const sent = detail && route.body && placeLike(sampleOf(route.body.shape), detail.sample);
    const isNamed = detail?.idFields.length === 1 && sent && keyIn(sent.value, detail.idFields[0] ?? "");
    // Without a record's id, it is a command or a change of many records.
    return isNamed ? { route, table: detail.table, idFields: detail.idFields, isIdInBody: true } : null;
  }
  const twinName = plain(route.operationId).replace(UPDATES, "get").replace(/^gete/, "get");
  const twin = views.find(
    ({ isList, route: { operationId, params } }) =>
      !isList && plain(operationId).replace(/byid$/, "") === twinName && params.join() === route.params.join(),
  );
  const list = at(above(route.shape));
  const table = twin?.table ?? (list?.isList ? list.table : embeddedTable(route, views));
  if (twin && list?.isList) list.table = twin.table;
  const idField = table && fieldOf(Object.assign({}, ...table.samples), param);
  if (idField) table.idFields.add(idField);
  return { route, table: idField ? table : null, idFields: idField ? [idField] : [], isIdInBody: false };
}

export function updatesOf(routes: readonly Route[], views: readonly View[]): Update[] {
  const updates = routes.flatMap((route) => updateAt(route, views) ?? []);
  for (const { route, table } of updates) {
    const isFreeForm =
      isJsonPatch(route) && !/^\/\w+\//.test(String(sampleOf(route.body?.shape.items.at("path") ?? NONE)));
    if (isFreeForm && patchedFields(route).size === 0) table?.samples.push({ [OWN_FIELD]: "blue" });
  }
  return updates;
}

function patchedFields({ body }: Route): Map<string, Shape> {
  const { items = NONE } = body?.shape ?? {};
  return new Map(items.at("path").choices.map((path) => [String(path).slice(1), items.at("value")]));
}

/** The fields that a route writes, and where its body holds them. */
export function writtenBy(route: Route, record: JsonObject): { at: string[]; fields: ReadonlyMap<string, Shape> } {
  const { body, query } = route;
  if (!body) return { at: [], fields: new Map(query.map(({ name, shape }) => [name, shape])) };
  if (isJsonPatch(route)) {
    const [, first = ""] = String(sampleOf(body.shape.items.at("path"))).split("/");
    const name = OWN_FIELD in record ? OWN_FIELD : first;
    const stated = patchedFields(route);
    return { at: [], fields: stated.size > 0 ? stated : new Map([[name, Shape.ofValue(record[name] ?? null)]]) };
  }
  const at = placeLike(sampleOf(body.shape), record)?.at ?? [];
  return { at, fields: body.shape.at(...shapePath(at)).properties };
}

function anotherValue(shape: Shape, stored: Json): Json | undefined {
  if (shape.choices.length > 0) return shape.choices.find((choice) => choice !== stored);
  if (shape.type === "boolean") return stored !== true;
  if (shape.type === "integer" || shape.type === "number") return Number(stored) + 1;
  if (shape.type === "array") {
    const item = anotherValue(shape.items, listAt(stored)[0] ?? null);
    return item === undefined ? undefined : [item];
  }
  if (shape.type !== "object")
    return shape.get("format") === "date-time" ? "2027-02-03T04:05:06Z" : stored === "changed" ? "again" : "changed";
  const held = isObject(stored) ? stored : {};
  const kept = Object.entries(held).filter(([name]) => shape.properties.has(name));
  const changes = [...shape.properties].flatMap(([name, member]) => {
    const value = member.isScalar && held[name] !== undefined ? anotherValue(member, held[name]) : undefined;
    return value === undefined ? [] : [[name, value]];
  });
  return changes[0] && Object.fromEntries([...kept, changes[0]]);
}

/** An example may break the rules of the write that stored it, or be in the one state that can be written. */
export function conform(held: JsonObject, fields: ReadonlyMap<string, Shape>): void {
  for (const [name, shape] of fields) {
    const key = keyIn(held, name) ?? "";
    const value = held[key];
    if (isObject(value)) conform(value, shape.properties);
    else if (shape.choices.length === 1 && value === shape.choices[0] && /^(status|state)$/i.test(name))
      held[key] = "other";
    else if (String(value) === FILLER) held[key] = sampleOf(shape);
    else if (typeof value === "string") held[key] = value.padEnd(Number(shape.get("minLength") ?? 0), "x");
  }
}

/** A PUT can only clear what it could have written. */
export function couldWrite(shape: Shape, held: Json | undefined): boolean {
  if (isObject(held)) return [...shape.properties].every(([name, member]) => couldWrite(member, held[name]));
  if (held === undefined || held === null || Array.isArray(held)) return true;
  return shape.choices.length === 0 || shape.choices.includes(held);
}

/** The plainest field that the route writes and the record holds. Null where the document shows none. */
export function changeFor({ route, table, idFields }: Update): Change | null {
  const record = table?.records[MIDDLE];
  if (!record) return null;
  const changes = [...writtenBy(route, record).fields].flatMap(([name, shape]) => {
    const key = keyIn(record, name);
    const isFixed = !key || idFields.includes(key) || /^s?id$/.test(key) || route.params.includes(name);
    const value = isFixed || shape.get("readOnly") ? undefined : anotherValue(shape, record[key] ?? null);
    const oddities = [!shape.isScalar, shape.get("pattern") ?? shape.get("format"), shape.type !== "string"];
    const oddness = oddities.reduce<number>((sum, each) => sum * 2 + (each ? 1 : 0), 0);
    return key && value !== undefined ? [{ name, key, value, oddness }] : [];
  });
  return changes.sort((a, b) => a.oddness - b.oddness)[0] ?? null;
}
