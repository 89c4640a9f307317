import type { Filter, Resource } from "@/lib/contract/catalog";
import { findHidden } from "@/lib/contract/hidden";
import { schemaIssues } from "@/lib/contract/schema/issues";
import { typesOf } from "@/lib/contract/schema/json-schema";
import { validate } from "@/lib/contract/schema/validate";
import { isBodyParam } from "@/lib/contract/template";
import { isIntegerText, parseInteger, textOf } from "@/lib/contract/values";
import { adviseChoices, quote } from "@/lib/platform/choices";
import { type Issue, invalidInput, pointer, under } from "@/lib/platform/errors";
import { isObject, type Json, type JsonObject, nestsDeeperThan, parseJson } from "@/lib/platform/json";

export interface ListArguments {
  readonly filter?: JsonObject;
  readonly sort?: string;
  readonly search?: string;
}

function asList(value: Json, join: string | null): Json[] {
  if (Array.isArray(value)) return value;
  if (typeof value !== "string") return [value];
  try {
    const parsed = value.startsWith("[") && !nestsDeeperThan(value, 1) ? parseJson(value) : null;
    if (Array.isArray(parsed)) return parsed;
  } catch {
    // Then it is a value that starts with a bracket.
  }
  return join ? value.split(join) : [value];
}

/** Reads a value as its schema's type where the meaning is plain. */
function coerce(value: Json, schema: Json | undefined, join: string | null): Json {
  const types = typesOf(schema);
  if (types.includes("array") && (Array.isArray(value) || types.every((type) => type === "array" || type === "null"))) {
    return asList(value, join).map((item) => coerce(item, isObject(schema) ? schema.items : undefined, null));
  }
  if (Array.isArray(value) && value.length === 1 && types.length > 0) return coerce(value[0] ?? null, schema, null);
  const text = textOf(value);
  if (text === null) return value;
  const listed =
    isObject(schema) && Array.isArray(schema.enum) ? schema.enum.find((each) => textOf(each) === text) : null;
  if (listed !== null && listed !== undefined) return listed;
  if (types.includes("string")) return types.length === 1 ? text : value;
  if (types.includes("boolean") && (text === "true" || text === "false")) return text === "true";
  if ((types.includes("integer") || types.includes("number")) && isIntegerText(text)) return parseInteger(text);
  return types.includes("number") && /^-?\d{1,20}\.\d{1,20}$/.test(text) ? Number(text) : value;
}

export function filterValue({ schema, join }: Filter, given: Json): Json {
  return coerce(given, schema, join);
}

function filterIssues(resource: Resource, filter: Filter, value: Json): Issue[] {
  const { list } = resource.operations;
  const { http } = list.supported ? list : resource;
  const isInBody = list.supported && (list.tool !== null || isBodyParam(list.method, filter.param));
  // A filter with parts of its own could ask about a hidden field.
  const hidden = findHidden(resource.hidden, value).map((path) => ({ path, message: "Unknown field. Leave it out." }));
  const issues = hidden.length > 0 ? hidden : schemaIssues(validate(filter.schema, value));
  if (issues.length > 0 || typesOf(filter.schema).includes("object")) return issues;
  const items = Array.isArray(value) ? value : [value];
  // Many Apps take an empty value for no filter, and answer with every record.
  if (items.length === 0 || (items.includes("") && !filter.schema.enum))
    return [{ path: "", message: "Give at least one value that is not empty, or leave the filter out." }];
  const separator = filter.join ?? (http.array_params === "comma" && !isInBody ? "," : null);
  if (separator && Array.isArray(value) && items.some((item) => textOf(item)?.includes(separator)))
    return [
      { path: "", message: `The App would split a value at ${quote(separator)}. Give each as an item of its own.` },
    ];
  const isPlain = items.every((item) => textOf(item) !== null);
  return isPlain || isInBody
    ? []
    : [{ path: "", message: "Must be a string, a number, true or false, or a list of those." }];
}

/** A list's parameters by the App's names, without paging. What the Resource does not declare is refused: an App would ignore it. */
export function listParams(resource: Resource, { filter = {}, sort, search }: ListArguments): JsonObject {
  const { query, filters, sorts, searchParam } = resource.list;
  const values = new Map<string, Json>(Object.entries(query));
  const issues: Issue[] = [];

  for (const [name, given] of Object.entries(filter)) {
    const declared = filters.get(name);
    const path = pointer("filter", name);
    if (!declared) {
      issues.push({ path, message: `Unknown filter ${quote(name)}. ${adviseChoices(name, [...filters.keys()])}` });
    } else if (given !== null) {
      const value = filterValue(declared, given);
      issues.push(...under(path, filterIssues(resource, declared, value)));
      values.set(declared.param, declared.join && Array.isArray(value) ? value.map(textOf).join(declared.join) : value);
    }
  }
  if (sort) {
    const sent = sorts.get(sort);
    if (!sent)
      issues.push({ path: "/sort", message: `Unknown sort ${quote(sort)}. ${adviseChoices(sort, [...sorts.keys()])}` });
    for (const [name, value] of Object.entries(sent ?? {})) values.set(name, value);
  }
  if (search && searchParam) values.set(searchParam, search);
  else if (search) {
    const advice = filters.size > 0 ? `Use a filter: ${[...filters.keys()].join(", ")}.` : "Leave it out.";
    issues.push({ path: "/search", message: `${resource.key} has no search. ${advice}` });
  }
  if (issues.length > 0) throw invalidInput(issues);
  return Object.fromEntries(values);
}
