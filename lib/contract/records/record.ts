import type { FieldPatterns, Resource, Target } from "@/lib/contract/catalog";
import { supportedOperations } from "@/lib/contract/compile/build-app";
import { dropHidden } from "@/lib/contract/hidden";
import { unknownField } from "@/lib/contract/schema/issues";
import { fillTemplate, paramNames } from "@/lib/contract/template";
import { collect, textOf, unique, valueAt, valueOfField, withValue } from "@/lib/contract/values";
import { invalidInput } from "@/lib/platform/errors";
import type { Json, JsonObject } from "@/lib/platform/json";
import { fieldFor, typedValue } from "./target";

/** Under a field's name, the App's own value comes first: `read_at` stands in only where there is none. */
export function shownValue(resource: Resource, record: JsonObject, name: string): Json | undefined {
  if (Object.hasOwn(record, name)) return record[name];
  const at = resource.fields.get(name)?.declared.read_at;
  return at === undefined ? valueOfField(record, name) : valueAt(record, at);
}

function readableNames(resource: Resource): string[] {
  return [...resource.fields.values()].filter((field) => !field.declared.write_only).map((field) => field.name);
}

function isUndescribed(resource: Resource): boolean {
  if (resource.fields.size > 0) return false;
  return ![resource, ...supportedOperations(resource)].some(({ http }) => http.declared_only);
}

/** The named fields of a record, and those that make its id. */
function select(resource: Resource, record: JsonObject, names: readonly string[]): JsonObject {
  let selected = collect(names, (name) => shownValue(resource, record, name));
  for (const param of resource.idFields) {
    const field = fieldFor(param, record);
    const value = valueOfField(record, field);
    if (value === undefined || valueOfField(selected, field) !== undefined) continue;
    selected = withValue(selected, Object.hasOwn(record, field) ? [field] : field.split("."), value);
  }
  return selected;
}

/** A record as a list shows it. Where no field is declared, that is all of it: ids alone would tell nothing. */
export function listedRecord(resource: Resource, raw: JsonObject): JsonObject {
  const record = dropHidden(resource.dropped, raw);
  return isUndescribed(resource) ? record : select(resource, record, readableNames(resource));
}

/** A record as detail shows it. */
export function visibleRecord(resource: Resource, raw: JsonObject): JsonObject {
  const { detail } = resource.operations;
  if ((detail.supported ? detail : resource).http.declared_only) return listedRecord(resource, raw);
  const record = dropHidden(resource.dropped, raw);
  return { ...record, ...collect(readableNames(resource), (name) => shownValue(resource, record, name)) };
}

/** Narrows a listed or visible record. Its id stays, so that it can still be acted on. */
export function pickFields(resource: Resource, record: JsonObject, fields: string[]): JsonObject {
  return select(resource, record, fields);
}

function fieldChoices(resource: Resource): string[] {
  const idNames = resource.idFields.map((param) => param.field?.split(".")[0] ?? "id");
  return unique([...readableNames(resource), ...idNames.filter((name) => !resource.hidden.has(name))]);
}

/** Why a name is not that of a field in a list, if it is not. Where none is declared, any name may be. */
export function fieldFault(resource: Resource, name: string): string | null {
  const choices = fieldChoices(resource);
  return isUndescribed(resource) || choices.includes(name) ? null : unknownField(name, choices);
}

/**
 * Refuses all but declared fields, in both views. Detail can hold more, but to accept any name there except a hidden
 * one would tell a caller which names are hidden.
 */
export function checkFields(resource: Resource, fields: string[], view: "list" | "detail"): void {
  const choices = fieldChoices(resource);
  const hint = view === "detail" && !resource.http.declared_only ? ' Without "fields", the whole record is given.' : "";
  const issues = fields.flatMap((name, at) =>
    choices.includes(name) ? [] : [{ path: `/fields/${at}`, message: unknownField(name, choices) + hint }],
  );
  if (issues.length > 0) throw invalidInput(issues);
}

/** Whether `text` is the literal `pieces` in order, with anything between them. */
function fitsPieces(text: string, [first = "", ...rest]: readonly string[]): boolean {
  const last = rest.pop();
  if (last === undefined) return text === first;
  let at = first.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.startsWith(first) && text.endsWith(last) && at <= text.length - last.length;
}

export function belongsToParent(resource: Resource, raw: JsonObject, target: Target): boolean {
  const fits = ([field, pattern]: FieldPatterns[number]): boolean => {
    const at = resource.fields.get(field)?.declared.read_at;
    const text = textOf(at === undefined ? valueOfField(raw, field) : valueAt(raw, at));
    // It is split before it is filled, so a * in a caller's value is only a character.
    const pieces = pattern
      .split("*")
      .map((piece) => fillTemplate(piece, (param) => String(typedValue(resource, target, param))));
    const isCaseless = paramNames(pattern).some((name) => resource.caselessParams.includes(name));
    const fold = (each: string): string => (isCaseless ? each.toLowerCase() : each);
    return text !== null && fitsPieces(fold(text), pieces.map(fold));
  };
  return resource.parentMatch.length === 0 || resource.parentMatch.some((way) => way.every(fits));
}
