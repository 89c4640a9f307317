import type { ErrorObject } from "ajv";
import type { Operation, Resource } from "@/lib/contract/catalog";
import { findHidden, isHidden } from "@/lib/contract/hidden";
import { schemaIssues, unknownField } from "@/lib/contract/schema/issues";
import { propertiesOf } from "@/lib/contract/schema/json-schema";
import { validate } from "@/lib/contract/schema/validate";
import { isIntegerText, isWithin, segmentsOf, textOf } from "@/lib/contract/values";
import { quote } from "@/lib/platform/choices";
import { type Issue, pointer } from "@/lib/platform/errors";
import { isObject, type Json, type JsonObject, own } from "@/lib/platform/json";
import type { Checked } from "@/lib/platform/parse-input";
import { isMerged, itemsOf, keyOf } from "./merged-list";
import { pathValueFault } from "./target";
import { clearedPaths, declarationOfInput } from "./written-values";

/** Keywords that judge a value as a whole, and so cannot be decided while a part of it is unknown. */
const WHOLE_VALUE_KEYWORDS = new Set(["anyOf", "oneOf", "if", "not", "enum", "const", "contains", "uniqueItems"]);

function reservedIssues(resource: Resource, operation: Operation, input: JsonObject): Issue[] {
  const declared = propertiesOf(operation.inputSchema);
  const hiddenNames = [...resource.hidden.keys()].filter((name) => isHidden(resource.hidden, name));
  // A hidden field is refused in the words used for one that does not exist.
  const issues = findHidden(resource.hidden, input).map((path) => {
    const [name = "", ...deeper] = segmentsOf(path);
    return { path, message: deeper.length === 0 ? unknownField(name, declared) : "Unknown field. Leave it out." };
  });
  for (const name of Object.keys(input).filter((each) => !declared.includes(each) && !hiddenNames.includes(each))) {
    // Many Apps read "State" as "state", and "state[]" in a form too.
    const asRead = name.toLowerCase().split(/[[\]]/).find(Boolean);
    const isAlias = (other: string): boolean => other === name || other.toLowerCase() === asRead;
    const reason = [...operation.reserved].find(([other]) => isAlias(other))?.[1];
    if (hiddenNames.some(isAlias)) issues.push({ path: pointer(name), message: unknownField(name, declared) });
    else if (reason) issues.push({ path: pointer(name), message: reason });
  }
  // A schema may still declare one in a part that is shared with its members.
  for (const name of declared.filter((each) => Object.hasOwn(input, each))) {
    const reason = operation.reserved.get(name);
    if (reason) issues.push({ path: pointer(name), message: reason });
  }
  return issues;
}

function pathParamIssues(operation: Operation, input: JsonObject): Issue[] {
  return operation.inputParams.flatMap((name) => {
    const value = own(input, name);
    const text = textOf(value);
    const message = text === null ? "Must be a string or a number." : pathValueFault(text);
    return value !== undefined && message ? [{ path: pointer(name), message }] : [];
  });
}

/** The App would keep only one of two items with the same key, and the diff would show both. */
function repeatedKeyIssues(resource: Resource, operation: Operation, input: JsonObject): Issue[] {
  return Object.entries(input).flatMap(([name, value]) => {
    const declared = declarationOfInput(resource, operation, name);
    if (!isMerged(declared)) return [];
    const keys = itemsOf(value).flatMap((item) => keyOf(declared, item) ?? []);
    const message = `Two items have the same ${declared.merge_by}. Give each once.`;
    return new Set(keys).size < keys.length ? [{ path: pointer(name), message }] : [];
  });
}

function isLargeIntegerAsText({ keyword, params, data }: ErrorObject): boolean {
  if (keyword !== "type" || ![params.type].flat().includes("integer")) return false;
  return typeof data === "string" && isIntegerText(data) && !Number.isSafeInteger(Number(data));
}

function withBigints(value: Json, paths: ReadonlySet<string>, path: string): Json {
  if (typeof value === "string") return paths.has(path) ? BigInt(value) : value;
  if (Array.isArray(value)) return value.map((item, at) => withBigints(item, paths, `${path}/${at}`));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, each]) => [key, withBigints(each, paths, path + pointer(key))]),
  );
}

function withoutUndecided(errors: readonly ErrorObject[], deferred: readonly string[]): ErrorObject[] {
  const undecided = errors
    .filter((error) => WHOLE_VALUE_KEYWORDS.has(error.keyword))
    .map((error) => error.instancePath)
    .filter((path) => deferred.some((unknown) => isWithin(unknown, path)));
  const open = [...deferred, ...undecided];
  return errors.filter((error) => !open.some((path) => isWithin(error.instancePath, path)));
}

/** A field that cannot be written here often has a place of its own, which a caller cannot guess. */
function withWayRound(resource: Resource, operation: Operation, issue: Issue): Issue {
  const [name = "", ...deeper] = segmentsOf(issue.path);
  if (deeper.length > 0 || !resource.fields.has(name) || propertiesOf(operation.inputSchema).includes(name))
    return issue;
  const setters = [...resource.actions.values()].filter(({ sets }) => sets && Object.hasOwn(sets, name));
  const isId = operation.takesId && resource.idFields.some(({ field }) => (field ?? "id") === name);
  if (isId) return { ...issue, message: 'Give the record\'s id as "id", beside "input" and not within it.' };
  if (setters.length === 0) return issue;
  const keys = setters.map((action) => action.key).join(", ");
  return { ...issue, message: `${operation.name} cannot write ${quote(name)}. These actions do: ${keys}.` };
}

/**
 * Checks the input of an operation. `deferred` are JSON Pointers to values that are not known yet, so an input that
 * has any must be checked again once they are. No value changes, but for a large integer spelled as a string.
 */
export function checkOperationInput(
  resource: Resource,
  operation: Operation,
  input: JsonObject,
  deferred: readonly string[] = [],
): Checked<JsonObject> {
  const { inputSchema } = operation;
  const names = Object.keys(input);
  if (!inputSchema) {
    const issues = names.map((name) => ({
      path: pointer(name),
      message: `${operation.name} takes no input. Leave it out.`,
    }));
    return issues.length > 0 ? { ok: false, issues } : { ok: true, value: input };
  }
  if (operation.kind === "update" && names.every((name) => operation.options.includes(name))) {
    const choices = propertiesOf(inputSchema).join(", ");
    const message = `An update needs at least one field to change${choices ? `: ${choices}` : ""}.`;
    return { ok: false, issues: [{ path: "", message }] };
  }

  let [value, errors] = [input, validate(inputSchema, input)];
  const large = new Set(errors.filter(isLargeIntegerAsText).map((error) => error.instancePath));
  if (large.size > 0) {
    value = withBigints(input, large, "") as JsonObject;
    errors = validate(inputSchema, value);
  }
  // A field that says how it is cleared takes null whatever its schema says, or no Undo could clear it again.
  const cleared = operation.kind === "create" ? [] : clearedPaths(resource, operation, input);
  errors = errors.filter(({ instancePath }) => !cleared.includes(instancePath));
  // A reserved field is refused whatever its value will be.
  const reserved = reservedIssues(resource, operation, input).filter(
    ({ path }) => !deferred.some((unknown) => path.startsWith(`${unknown}/`)),
  );
  const inPath = pathParamIssues(operation, value).filter(({ path }) => !deferred.includes(path));
  const refused = new Set([...reserved, ...inPath].map((issue) => issue.path));
  const others = schemaIssues(withoutUndecided(errors, deferred)).filter(({ path }) => !refused.has(path));
  const issues = [
    ...reserved,
    ...inPath,
    ...repeatedKeyIssues(resource, operation, input),
    ...others.map((issue) => withWayRound(resource, operation, issue)),
  ];
  return issues.length > 0 ? { ok: false, issues } : { ok: true, value };
}
