import { isDeepStrictEqual } from "node:util";
import type { Operation, Resource } from "@/lib/contract/catalog";
import { recordId } from "@/lib/contract/records/target";
import { paramNames } from "@/lib/contract/template";
import { listAt } from "@/lib/importer/shapes/loose-json";
import { Shape } from "@/lib/importer/shapes/shape";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";
import type { ImportedApp } from "../support/imported-app";
import { fieldOf, keyIn, MIDDLE, RECORD_COUNT } from "./records";
import { sampleOf, shapeOfPath } from "./routes";
import type { StandIn } from "./stand-in";
import type { Change, Update } from "./updates";

function check(isTrue: unknown, fault: string): asserts isTrue {
  if (!isTrue) throw new Error(fault);
}

/** Whether `whole` has all that `part` says. An id stands for its embedded record. */
function holds(whole: Json | undefined, part: Json | undefined): boolean {
  if (isObject(whole) && isObject(part)) return Object.entries(part).every(([key, each]) => holds(whole[key], each));
  if (Array.isArray(whole) && Array.isArray(part))
    return whole.length === part.length && part.every((each, at) => holds(whole[at], each));
  return part !== undefined && (isObject(whole) ? whole.id : whole) === part;
}

function isSameRecord(shown: JsonObject | undefined, stored: JsonObject | undefined): boolean {
  const shared = Object.keys(shown ?? {}).filter((key) => stored && key in stored);
  return shared.length > 0 && shared.every((key) => holds(stored?.[key], shown?.[key]));
}

/** Uses an imported App as an agent would, and holds what happens against the stand-in. Each check throws its fault. */
export class Checks {
  readonly #app: ImportedApp;
  readonly #standIn: StandIn;
  /** The middle record of each Resource that was listed. */
  readonly #listed = new Map<Resource, JsonObject>();

  constructor(app: ImportedApp, standIn: StandIn) {
    this.#app = app;
    this.#standIn = standIn;
  }

  async list(resource: Resource, list: Operation): Promise<void> {
    const route = this.#standIn.routes.find(
      ({ shape, method }) => shape === shapeOfPath(list.path) && method === "GET",
    );
    const filter = [...resource.list.filters].flatMap(([name, { param, schema }]) =>
      route?.query.some((each) => each.name === param && each.isRequired)
        ? [[name, sampleOf(Shape.of({}, schema))]]
        : [],
    );
    const args = { ...this.#address(resource, list), filter: Object.fromEntries(filter), limit: RECORD_COUNT };
    const { records } = await this.#app.call<{ records: JsonObject[] }>("data_query", args);
    const stored = this.#storedBehind(resource, list);
    check(records.length === RECORD_COUNT, `It gave ${records.length} of ${RECORD_COUNT} records.`);
    check(
      records.every((each, at) => isSameRecord(each, stored[at])),
      "It gave something other than the App's records.",
    );
    this.#listed.set(resource, records[MIDDLE] ?? {});
  }

  async read(resource: Resource, detail: Operation): Promise<void> {
    const { record } = await this.#app.call<{ record: JsonObject }>("data_detail", this.#address(resource, detail));
    const stored = this.#storedBehind(resource, detail);
    const wanted = stored[detail.inList ? MIDDLE : 0];
    const view = this.#standIn.views.find(({ route }) => route.shape === shapeOfPath(detail.path));
    const isMiddle =
      detail.inList ||
      view?.idFields.every((field) => view.table.records[MIDDLE]?.[field] === this.#standIn.served[0]?.[field]);
    check(isSameRecord(record, wanted) && isMiddle, "It gave something other than the record that was asked for.");
  }

  async update(resource: Resource, operation: Operation, update: Update, { name, key, value }: Change): Promise<void> {
    const records = update.table?.records ?? [];
    const before = structuredClone(records);
    const stored = before[MIDDLE] ?? {};
    // Where a field is required, an agent sends what the record holds.
    const schema = Shape.of(operation.inputSchema ?? {}, operation.inputSchema ?? {});
    const required = listAt(operation.inputSchema?.required).map(String);
    const kept = required.map((each) => [each, stored[keyIn(stored, each) ?? ""] ?? sampleOf(schema.at(each))]);
    const args = { ...this.#address(resource, operation), input: { ...Object.fromEntries(kept), [name]: value } };
    const step = await (operation.kind === "update"
      ? this.#app.write("data_mutate", { ...args, operation: "update" })
      : this.#app.write("data_action", { ...args, action: operation.key }));

    check(step.status === "succeeded", `The Step ended ${step.status}. ${step.error?.detail}`);
    const line = step.changes.find(({ field }) => field === name || field === key);
    check(line, `The diff has no line for ${name}.`);
    check(holds(stored[key], line.before), `The diff gives ${JSON.stringify(line.before)} as the old ${name}.`);
    check(!holds(line.before, value) && holds(line.after, value), `The diff does not show the change of ${name}.`);
    const others = step.changes.filter((each) => each !== line && "before" in each && !holds(each.before, each.after));
    check(others.length === 0, `The diff also shows a change of ${others[0]?.field}.`);
    check(holds(records[MIDDLE]?.[key], value), `The App does not hold the new ${name}.`);
    const changed = records.flatMap((record, at) =>
      Object.keys(record).filter(
        (each) => !(at === MIDDLE && each === key) && !isDeepStrictEqual(record[each], before[at]?.[each]),
      ),
    );
    check(changed.length === 0, `It also changed ${changed.join(", ")}.`);
    check(
      step.mismatches.length === 0 && !step.error,
      `The read back reports ${JSON.stringify(step.error ?? step.mismatches)}.`,
    );
  }

  /** What the App has just served. A Resource that is read by its parent's route is a list within that parent. */
  #storedBehind({ parent, operations: { update } }: Resource, { path }: Operation): JsonObject[] {
    const { served, updates } = this.#standIn;
    const { detail } = parent?.operations ?? {};
    const isEmbedded = detail?.supported && shapeOfPath(detail.path) === shapeOfPath(path) && update.supported;
    const embedded = isEmbedded ? updates.find(({ route }) => route.shape === shapeOfPath(update.path)) : undefined;
    return embedded?.table?.records ?? served;
  }

  /** The id that a list gave. Without a list, an agent must know it, so it comes from the App. */
  #idOf(resource: Resource): string {
    const listed = this.#listed.get(resource);
    if (listed) return recordId(resource, listed) ?? "(none)";
    const { detail } = resource.operations;
    const view = this.#standIn.views.find(({ route }) => detail.supported && route.shape === shapeOfPath(detail.path));
    const record = view?.table.records[MIDDLE] ?? {};
    const written = (name: string): string =>
      (detail.supported && view?.route.params[paramNames(detail.path).indexOf(name)]) || name;
    return resource.idParams.map((name) => record[fieldOf(record, written(name)) ?? ""] ?? "1").join("/");
  }

  #address(resource: Resource, operation: Operation): JsonObject {
    const known = new Map<string, string | undefined>();
    for (let above = resource.parent; above; above = above.parent) {
      const parts = this.#idOf(above).split("/");
      for (const [at, name] of above.idParams.entries()) known.set(name, parts[at]);
    }
    const parent = Object.fromEntries(operation.parentParams.map((name) => [name, known.get(name) ?? "1"]));
    return { resource: `app.${resource.key}`, parent, ...(operation.takesId && { id: this.#idOf(resource) }) };
  }
}
