import type { Operation, Resource } from "@/lib/contract/catalog";
import { dropHidden } from "@/lib/contract/hidden";
import type { DeclaredField } from "@/lib/contract/schema/contract";
import { propertiesOf } from "@/lib/contract/schema/json-schema";
import { validate } from "@/lib/contract/schema/validate";
import { inputNameOf } from "@/lib/contract/template";
import { canonicalText, collect, filterKeys, isWithin } from "@/lib/contract/values";
import { Problem, pointer } from "@/lib/platform/errors";
import { isObject, type Json, type JsonObject, own } from "@/lib/platform/json";
import { nullIfCleared } from "./compare";
import { declarationOf, fieldReader, lacks, placeOf } from "./fields";

/** The properties that a replacing update could clear. What appends is not among them: sending it would add it again. */
function notGiven(resource: Resource, operation: Operation, input: JsonObject): string[] {
  if (!operation.replaces) return [];
  return propertiesOf(operation.inputSchema)
    .filter((name) => !Object.hasOwn(input, name) && !operation.options.includes(name))
    .filter((name) => !declarationOf(resource, name).appends || operation.required.includes(name));
}

function cannotBeSentBack(resource: Resource, operation: Operation, current: JsonObject | null, name: string): boolean {
  const value = operation.carryIfValid.includes(name) ? fieldReader(resource, current)(name) : undefined;
  if (value === undefined || !operation.inputSchema) return false;
  return validate(operation.inputSchema, { [name]: value }).some(({ instancePath }) =>
    isWithin(instancePath, pointer(name)),
  );
}

/** The optional properties that a replacing update leaves out, because the record has no value that it could send. */
export function omittedProperties(
  resource: Resource,
  operation: Operation,
  input: JsonObject,
  current: JsonObject | null,
): string[] {
  // Where read_at leads nowhere, a value under the property's own name may still be the one to keep.
  const isAbsent = (name: string): boolean => lacks(current, placeOf(resource, name)) && lacks(current, [name]);
  return notGiven(resource, operation, input)
    .filter((name) => !operation.required.includes(name))
    .filter((name) => isAbsent(name) || cannotBeSentBack(resource, operation, current, name));
}

/** The values that a replacing update sends only so that the App keeps them. */
export function carriedOver(
  resource: Resource,
  operation: Operation,
  input: JsonObject,
  current: JsonObject | null,
): JsonObject {
  if (!operation.replaces) return {};
  const read = fieldReader(resource, current);
  const omitted = omittedProperties(resource, operation, input, current);
  const wanted = notGiven(resource, operation, input).filter((name) => !omitted.includes(name));
  const carried = collect(wanted, read);
  const readWhole = fieldReader({ ...resource, dropped: new Map() }, current);
  // A value from which a hidden part was dropped would be sent back without that part.
  const lost = wanted.filter((name) => {
    const value = own(carried, name);
    return value === undefined || canonicalText(value) !== canonicalText(readWhole(name) ?? null);
  });
  if (lost.length > 0) {
    const fault = `${operation.name} replaces the whole record, and ${lost.join(", ")} cannot be read from it in full.`;
    throw new Problem("unsupported_operation", `${fault} Give a value in the input, or check read_at in the Contract.`);
  }
  // The fields that tie it to its parent are not in a caller's schema, and would be cleared like any other.
  return {
    ...carried,
    ...collect(
      operation.parentFields.map(([field]) => field),
      read,
    ),
  };
}

function askedValues(resource: Resource, operation: Operation, input: JsonObject): JsonObject {
  if (operation.kind === "create" || operation.kind === "update") {
    return {
      ...filterKeys(input, (name) => !operation.options.includes(name)),
      ...dropHidden(resource.hidden, operation.body),
    };
  }
  const sets = dropHidden(resource.hidden, operation.sets ?? {});
  return collect(Object.keys(sets), (field) => {
    const value = own(sets, field) ?? null;
    const name = inputNameOf(value);
    return name === null ? value : own(input, name);
  });
}

/** The values that were asked for: those of a diff. */
export function intendedValues(resource: Resource, operation: Operation, input: JsonObject): JsonObject {
  const asked = askedValues(resource, operation, input);
  return collect(Object.keys(asked), (name) => nullIfCleared(declarationOf(resource, name), own(asked, name) ?? null));
}

/** Every field that the request writes, with the value that it should then hold. Never a hidden field. */
export function writtenValues(
  resource: Resource,
  operation: Operation,
  input: JsonObject,
  current: JsonObject | null,
): JsonObject {
  return { ...carriedOver(resource, operation, input, current), ...intendedValues(resource, operation, input) };
}

/** What the Contract says of the field that a property of the input writes. */
export function declarationOfInput(
  resource: Resource,
  { kind, sets, options }: Operation,
  name: string,
): DeclaredField {
  if (options.includes(name) && kind !== "action") return {};
  if (kind === "create" || kind === "update") return declarationOf(resource, name);
  const [field] = Object.entries(sets ?? {}).find(([, value]) => inputNameOf(value) === name) ?? [];
  return field === undefined ? {} : declarationOf(resource, field);
}

/** Replaces each null that `clear_with` stands in for: the field's value, or in a merged list an item's member. */
function replaceClearing(
  resource: Resource,
  operation: Operation,
  values: JsonObject,
  replace: (clearWith: Json, path: string) => Json,
): JsonObject {
  return collect(Object.keys(values), (name) => {
    const value = own(values, name) ?? null;
    const { clear_with, merge_by } = declarationOfInput(resource, operation, name);
    if (clear_with === undefined) return value;
    if (merge_by === undefined) return value ?? replace(clear_with, pointer(name));
    if (!Array.isArray(value)) return value;
    return value.map((item, at) => {
      if (!isObject(item)) return item;
      const cleared = Object.keys(item).filter((member) => member !== merge_by && item[member] === null);
      return { ...item, ...collect(cleared, (member) => replace(clear_with, pointer(name, String(at), member))) };
    });
  });
}

/** JSON Pointers to the nulls of an input that are sent as their field's `clear_with`. */
export function clearedPaths(resource: Resource, operation: Operation, input: JsonObject): string[] {
  const paths: string[] = [];
  replaceClearing(resource, operation, input, (_, path) => paths.push(path));
  return paths;
}

/** The values of a request, without the input that fills its path: what is carried over, and the input. */
export function valuesToSend(
  resource: Resource,
  operation: Operation,
  input: JsonObject,
  current: JsonObject | null,
): JsonObject {
  const given = filterKeys(input, (name) => !operation.inputParams.includes(name));
  const values = { ...carriedOver(resource, operation, input, current), ...given };
  return replaceClearing(resource, operation, values, (clearWith) => clearWith);
}
