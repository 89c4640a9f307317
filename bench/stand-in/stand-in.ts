import type { IncomingMessage, RequestListener } from "node:http";
import { text } from "node:stream/consumers";
import { valueAt } from "@/lib/contract/values";
import { listAt, objectAt } from "@/lib/importer/shapes/loose-json";
import { pointer } from "@/lib/platform/errors";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";
import { fillTable, keyIn, MIDDLE, placeLike, RECORD_COUNT, type View, viewsOf } from "./records";
import { type Route, readRoutes } from "./routes";
import { conform, couldWrite, isJsonPatch, type Update, updatesOf, writtenBy } from "./updates";

class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

function placed(holder: Json | undefined, [key, ...rest]: readonly string[], value: Json): Json {
  if (key === undefined) return value;
  if (Array.isArray(holder)) return [placed(holder[0], rest, value)];
  return { ...objectAt(holder), [key]: placed(objectAt(holder)[key], rest, value) };
}

/** An example's own total and next page would promise records that are not there. */
function asOnlyPage(answer: Json): Json {
  if (!isObject(answer)) return answer;
  const members = Object.entries(answer).map(([key, value]) => {
    if (/next|more/i.test(key)) return [key, null];
    return [key, /total|item_?count/i.test(key) && typeof value === "number" ? RECORD_COUNT : asOnlyPage(value)];
  });
  return Object.fromEntries(members);
}

/** An App keeps what it knows of an embedded record, of which a write gives only the id or a part. */
function merged(stored: Json | undefined, written: Json): Json {
  if (Array.isArray(written)) return written.map((item, at) => merged(listAt(stored)[at], item));
  if (!isObject(stored) || written === null) return written;
  if (!isObject(written)) return { ...stored, id: written };
  const members = Object.entries(written).map(([key, value]) => [key, merged(stored[key], value)]);
  return { ...stored, ...Object.fromEntries(members) };
}

function patch(record: JsonObject, steps: readonly JsonObject[]): JsonObject {
  for (const { op, path, value = null } of steps) {
    const [, above = "", key = ""] = /^(.*)\/(.*)$/.exec(String(path)) ?? [];
    const holder = valueAt(record, above);
    if (typeof holder !== "object" || holder === null || (op !== "add" && !(op === "replace" && key in holder)))
      throw new Refusal(422, `Cannot ${op} ${path}.`);
    Object.assign(holder, { [key]: value });
  }
  return record;
}

function formOf(params: URLSearchParams): JsonObject {
  const sentAs = (name: string): Json => (params.getAll(name).length > 1 ? params.getAll(name) : params.get(name));
  return Object.fromEntries([...params.keys()].map((name) => [name, sentAs(name)]));
}

function pick(records: readonly JsonObject[], fields: readonly string[], values: readonly unknown[]): JsonObject {
  const ids = values.slice(values.length - fields.length).map(String);
  const isIt = (record: JsonObject): boolean => fields.every((field, at) => String(record[field]) === ids[at]);
  const record = fields.length === 0 ? records[MIDDLE] : records.find(isIt);
  if (!record) throw new Refusal(404, `No record has ${ids.join(", ")} as its ${fields.join(", ")}.`);
  return record;
}

/** An App made from an OpenAPI document alone. It refuses a request that the document does not allow. */
export class StandIn {
  readonly routes: readonly Route[];
  readonly views: readonly View[];
  readonly updates: readonly Update[];
  /** The records of the last answer to a GET. */
  served: JsonObject[] = [];
  readonly #putMerges: boolean;

  constructor(document: string, putMerges: boolean) {
    this.#putMerges = putMerges;
    this.routes = readRoutes(document).sort((a, b) => a.params.length - b.params.length);
    this.views = viewsOf(this.routes);
    this.updates = updatesOf(this.routes, this.views);
    for (const { table } of [...this.views, ...this.updates]) if (table) fillTable(table);
    for (const { route, table } of this.updates)
      for (const record of table?.records ?? []) conform(record, writtenBy(route, record).fields);
  }

  readonly listener: RequestListener = async (request, response) => {
    const [status, body] = await this.#answer(request).catch((error): [number, Json] => {
      if (error instanceof Refusal) return [error.status, { message: error.message }];
      throw error;
    });
    response.writeHead(status, { "content-type": "application/json" }).end(body === null ? "" : JSON.stringify(body));
  };

  async #answer(request: IncomingMessage): Promise<[number, Json]> {
    const { pathname, searchParams } = new URL(request.url ?? "", "http://stand-in");
    const match = ({ template }: Route): string[] | undefined =>
      new RegExp(`^${template.replace(/[.$()]/g, "\\$&").replace(/\{[^}]*\}/g, "([^/]+?)")}$`).exec(pathname)?.slice(1);
    const route = this.routes.find((each) => each.method === request.method && match(each));
    if (!route) throw new Refusal(400, `The document has no ${request.method} ${pathname}.`);
    const values = (match(route) ?? []).map(decodeURIComponent);
    const missing = route.query.find(({ name, isRequired }) => isRequired && !searchParams.has(name));
    const unknown = [...searchParams.keys()].find((key) => !route.query.some(({ name }) => key.startsWith(name)));
    if (missing || unknown) throw new Refusal(400, missing ? `${missing.name} is required.` : `${unknown} is unknown.`);

    const view = this.views.find((each) => each.route === route);
    const update = this.updates.find((each) => each.route === route);
    if (view) return [route.status, this.#read(view, values, searchParams)];
    if (!update?.table) return [route.status, route.answer()];
    const sent = route.body ? await parseBody(route.body, request) : formOf(searchParams);
    const record = this.#write(update, update.table.records, values, sent);
    const place = placeLike(route.answer(), record);
    return [route.status, place ? placed(route.answer(), place.at, record) : route.answer()];
  }

  #read({ route, isList, at, idFields, table }: View, values: readonly string[], query: URLSearchParams): Json {
    const inherited = route.params.slice(0, route.params.length - idFields.length);
    const underParent = (record: JsonObject): JsonObject => {
      const named = inherited.flatMap((param, index) => {
        const key = /[_A-Z]/.test(param.slice(1)) ? keyIn(record, param) : undefined;
        if (!key || table.idFields.has(key)) return [];
        return [[key, typeof record[key] === "number" ? Number(values[index]) : values[index]]];
      });
      return { ...record, ...Object.fromEntries(named) };
    };
    const isLater = Number(query.get("offset")) > 0 || Number(query.get("page")) > 1;
    const records = (isList ? table.records : [pick(table.records, idFields, values)]).map(underParent);
    if (isList && isLater) return placed(asOnlyPage(route.answer()), at.slice(0, -1), []);
    this.served = records;
    return isList
      ? placed(asOnlyPage(route.answer()), at.slice(0, -1), records)
      : placed(route.answer(), at, records[0] ?? null);
  }

  #write(update: Update, records: readonly JsonObject[], values: readonly string[], sent: Json): JsonObject {
    const { route, idFields, isIdInBody } = update;
    const { at, fields } = writtenBy(route, records[MIDDLE] ?? {});
    const written = objectAt(valueAt(sent, pointer(...at)));
    const record = pick(records, idFields, isIdInBody ? idFields.map((field) => written[field]) : values);
    if (isJsonPatch(route)) return patch(record, listAt(sent).map(objectAt));
    const replaces = route.method === "PUT" && !this.#putMerges;
    for (const name of replaces ? fields.keys() : Object.keys(written)) {
      const key = keyIn(record, name);
      const shape = fields.get(name);
      if (!key) continue;
      const isClearable = shape && !shape.get("readOnly") && !idFields.includes(key) && couldWrite(shape, record[key]);
      if (name in written || isClearable) record[key] = merged(record[key], written[name] ?? null);
    }
    return record;
  }
}

async function parseBody(body: NonNullable<Route["body"]>, request: IncomingMessage): Promise<Json> {
  const type = request.headers["content-type"]?.replace(/;.*/, "");
  if (type !== body.type) throw new Refusal(415, `The body must be ${body.type}, and not ${type}.`);
  const raw = await text(request);
  const sent: Json = body.type.includes("json") ? JSON.parse(raw) : formOf(new URLSearchParams(raw));
  const fault = body.faultIn(sent);
  if (fault) throw new Refusal(422, `The request is not valid by the document: ${fault}.`);
  return sent;
}
