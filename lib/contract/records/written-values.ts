import type { Operation, Resource } from "@/lib/contract/catalog";
import { dropHidden } from "@/lib/contract/hidden";
import { propertiesOf } from "@/lib/contract/schema/json-schema";
import { canonicalText, collect, filterKeys } from "@/lib/contract/values";
import { Problem } from "@/lib/platform/errors";
import { type Json, type JsonObject, own } from "@/lib/platform/json";
import { fieldReader } from "./fields";

/** For a `sets` value of the form "{input.name}", the name. */
export function inputNameOf(value: Json): string | null {
  return (typeof value === "string" && /^\{input\.([^{}]+)\}$/.exec(value)?.[1]) || null;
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
  const wanted = propertiesOf(operation.inputSchema).filter(
    (name) => !Object.hasOwn(input, name) && !operation.options.includes(name),
  );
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

/** The values that were asked for: those of a diff. */
export function intendedValues(resource: Resource, operation: Operation, input: JsonObject): JsonObject {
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

/** Every field that the request writes, with the value that it should then hold. Never a hidden field. */
export function writtenValues(
  resource: Resource,
  operation: Operation,
  input: JsonObject,
  current: JsonObject | null,
): JsonObject {
  return { ...carriedOver(resource, operation, input, current), ...intendedValues(resource, operation, input) };
}

/** The values of a request, without the input that fills its path: what is carried over, and the input. */
export function valuesToSend(
  resource: Resource,
  operation: Operation,
  input: JsonObject,
  current: JsonObject | null,
): JsonObject {
  const given = filterKeys(input, (name) => !operation.inputParams.includes(name));
  return { ...carriedOver(resource, operation, input, current), ...given };
}
