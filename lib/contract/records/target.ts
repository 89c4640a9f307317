import type { Operation, Resource, Target } from "@/lib/contract/catalog";
import type { Param } from "@/lib/contract/template";
import { isIntegerText, parseInteger, textOf, valueOfField } from "@/lib/contract/values";
import { adviseChoices, quote } from "@/lib/platform/choices";
import { type Issue, invalidInput, Problem, pointer } from "@/lib/platform/errors";
import { isObject, type Json, type JsonObject, own } from "@/lib/platform/json";

const LONGEST_VALUE = 2000;
// Also between slashes: they are encoded, but some proxies decode a path before they resolve its dots.
const DOT_SEGMENT = /(^|[/\\])\.{1,2}($|[/\\])/;
const LONE_SURROGATE = /\p{Surrogate}/u;

/** Why a value cannot stand in a path, if it cannot. */
export function pathValueFault(value: string): string | null {
  if (value === "") return "Must not be empty.";
  if (value.length > LONGEST_VALUE) return `Must be at most ${LONGEST_VALUE} characters long.`;
  if (DOT_SEGMENT.test(value)) return 'Must not be "." or "..", or hold one between slashes.';
  return LONE_SURROGATE.test(value) ? "Must be well-formed Unicode." : null;
}

function checked(value: string | undefined, path: string): string {
  const message = value === undefined ? "Missing. Give a string." : pathValueFault(value);
  if (message) throw invalidInput([{ path, message }]);
  return value as string;
}

/** One spelling for values that the App takes for the same, so that one record has one lock and one place in a Plan. */
export function foldCase(resource: Resource, param: string, value: string): string {
  return resource.caselessParams.includes(param) ? value.toLowerCase() : value;
}

/** The parent parameters of a call: those that the Connection fixes, and the rest as the caller gave them. */
export function resolveParent(
  operation: Operation,
  given: Record<string, string>,
  fixed: Record<string, string>,
): Record<string, string> {
  const open = operation.parentParams.filter((name) => own(fixed, name) === undefined);
  const issues: Issue[] = Object.keys(given)
    .filter((name) => !operation.parentParams.includes(name))
    .map((name) => ({
      path: pointer("parent", name),
      message: `${operation.name} has no parent parameter ${quote(name)}. ${adviseChoices(name, open)}`,
    }));
  const entries = operation.parentParams.map((name): [string, string] => {
    const [value, trusted] = [own(given, name), own(fixed, name)];
    const refuse = (message: string | null): void => {
      if (message) issues.push({ path: pointer("parent", name), message });
    };
    if (trusted === undefined) {
      refuse(
        value === undefined
          ? `Missing. ${operation.name} needs "parent": {${open.map((each) => `"${each}": "…"`).join(", ")}}.`
          : pathValueFault(value),
      );
    } else if (pathValueFault(trusted)) throw noTrustedValue(name);
    else if (value !== undefined && value !== trusted) refuse("The Connection fixes this parameter. Leave it out.");
    return [name, trusted ?? value ?? ""];
  });
  if (issues.length > 0) throw invalidInput(issues);
  return Object.fromEntries(entries);
}

function noTrustedValue(name: string): Problem {
  const cure = "Ask an administrator to set it in the Connection's context.";
  return new Problem("forbidden", `The Connection has no usable value for ${quote(name)}. ${cure}`);
}

/** The field of `holder` that fills a parameter. */
export function fieldFor({ name, field }: Param, holder: JsonObject): string {
  return field ?? (textOf(own(holder, name)) === null ? "id" : name);
}

function contextValue(target: Target, param: Param): string {
  const held = own(target.context, param.name);
  const value = textOf(isObject(held) ? valueOfField(held, fieldFor(param, held)) : held);
  if (value === null || pathValueFault(value)) throw noTrustedValue(param.name);
  return value;
}

/** How an id is written, such as `{owner}/{repo}`. */
export function idFormat(resource: Resource): string {
  return resource.idParams.map((name) => `{${name}}`).join("/");
}

function idValue(resource: Resource, id: string | null, name: string): string {
  if (id === null) throw invalidInput([{ path: "/id", message: `Missing. Give the id of the ${resource.key}.` }]);
  const parts = resource.idParams.length === 1 ? [id] : id.split("/");
  if (parts.length !== resource.idParams.length) {
    throw invalidInput([{ path: "/id", message: `${quote(id)} is not of the form ${idFormat(resource)}.` }]);
  }
  return checked(parts[resource.idParams.indexOf(name)], "/id");
}

/** The value of a parameter, not yet encoded. `others` fill those that are not of the context, the parent or the id. */
export function paramValue(resource: Resource, target: Target, param: Param, others: JsonObject = {}): string {
  const { name } = param;
  if (resource.contextParams.includes(name)) return contextValue(target, param);
  if (Object.hasOwn(others, name)) return checked(textOf(others[name]) ?? undefined, pointer("input", name));
  const isParent = resource.parentParams.includes(name) || (target.id === null && Object.hasOwn(target.parent, name));
  if (!isParent && resource.idParams.includes(name)) return idValue(resource, target.id, name);
  return checked(own(target.parent, name), pointer("parent", name));
}

/** The Resource, this one or one above it, of whose id a parameter is a part. */
export function resourceOfParam(resource: Resource | null, name: string): Resource | null {
  return !resource || resource.idParams.includes(name) ? resource : resourceOfParam(resource.parent, name);
}

/** A path value is text, so the type of its field says how a body spells it. */
export function asFieldType(resource: Resource | null, field: string, text: string): Json {
  const type = resource?.fields.get(field)?.type;
  return (type === "integer" || type === "number") && isIntegerText(text) ? parseInteger(text) : text;
}

/** A parameter outside a path, in its own type. There, `{name:field}` of a parent is that field of the parent's record. */
export function typedValue(resource: Resource, target: Target, param: Param, others?: JsonObject): Json {
  const { name, field } = param;
  const parent = own(target.parentRecords ?? {}, name);
  if (parent && field !== null) {
    const held = valueOfField(parent, field) ?? null;
    if (textOf(held)) return held;
    const fault = `The parent of this ${resource.key} holds no value in ${field}.`;
    throw new Problem("app_error", `${fault} An owner must check {${name}:${field}} in the Contract.`);
  }
  const text = paramValue(resource, target, param, others);
  const owner = resourceOfParam(resource, name);
  const source = owner?.idFields.find((each) => each.name === name)?.field;
  return asFieldType(owner, source ?? (owner?.fields.has(name) ? name : "id"), text);
}

/** The id to pass to detail. Null when the record lacks a part of it. */
export function recordId(resource: Resource, record: JsonObject): string | null {
  const parts = resource.idFields.map((param) => textOf(valueOfField(record, fieldFor(param, record))));
  const isUsable = (part: string | null): boolean => !!part && (parts.length === 1 || !part.includes("/"));
  return parts.length > 0 && parts.every(isUsable) ? parts.join("/") : null;
}

/** Where a record has its id, as a JSON Pointer. One of several parts takes the whole record. */
export function idPointerOf(resource: Resource, parts: readonly Param[] = resource.idFields): string {
  const [{ name, field } = { name: "id", field: null }] = parts;
  return parts.length > 1 ? "" : pointer(...(field ?? (resource.fields.has(name) ? name : "id")).split("."));
}

/** The Target of the parent record, for its detail operation. */
export function parentTarget({ parent }: Resource, target: Target): Target | null {
  if (!parent) return null;
  const value = (name: string): string => checked(own(target.parent, name), pointer("parent", name));
  return {
    context: target.context,
    parent: Object.fromEntries(parent.parentParams.map((name) => [name, value(name)])),
    id: parent.idParams.length > 0 ? parent.idParams.map(value).join("/") : null,
  };
}

/** Identifies one record within a Connection. Context is left out: two callers may reach one record under different ones. */
export function recordKey(resource: Resource, target: Target): string {
  const parts = [...resource.parentParams.map((name) => own(target.parent, name) ?? null), target.id];
  return JSON.stringify([resource.key, ...parts]);
}
