import type { Call } from "@/lib/connectors/connector";
import { markedFields, withParentFields } from "@/lib/connectors/shared/added-values";
import { pinnedInputSchema } from "@/lib/contract/compile/tool-calls";
import { typedValue } from "@/lib/contract/records/target";
import { valuesToSend } from "@/lib/contract/records/written-values";
import { typesOf } from "@/lib/contract/schema/json-schema";
import type { PinnedTool } from "@/lib/contract/schema/mcp";
import { inputNameOf, inputPlaces, wholeParam } from "@/lib/contract/template";
import { filterKeys, isIntegerText, parseInteger, withValueAt } from "@/lib/contract/values";
import { pointer } from "@/lib/platform/errors";
import { isObject, type Json, type JsonObject, own } from "@/lib/platform/json";

/** A parameter is the name of an argument, or a JSON Pointer into the arguments. */
function placeOf(param: string): string {
  return param.startsWith("/") ? param : pointer(param);
}

/** An id is text to the gateway. Where its field's type is not declared, the tool's own schema tells. */
function inToolsType(value: Json, pin: PinnedTool, at: string): Json {
  const types = typesOf(pinnedInputSchema(pin, { input_at: at }) ?? undefined);
  const takesNumber = types.includes("integer") || types.includes("number");
  if (typeof value !== "string") return types.includes("string") && !takesNumber ? String(value) : value;
  return takesNumber && !types.includes("string") && isIntegerText(value) ? parseInteger(value) : value;
}

/** Declared arguments with their parameters and their parts of the input. One pass, so no value is taken for either. */
export function fillArguments(
  { resource, target }: Call,
  pin: PinnedTool,
  declared: JsonObject,
  { input = {}, others }: { input?: JsonObject; others?: JsonObject } = {},
): JsonObject {
  const fill = (value: Json, at: string): Json | undefined => {
    if (Array.isArray(value)) return value.map((item) => fill(item, `${at}/0`)).filter((item) => item !== undefined);
    if (isObject(value)) {
      const members = Object.entries(value).map(([key, member]) => [key, fill(member, at + pointer(key))]);
      return Object.fromEntries(members.filter(([, member]) => member !== undefined));
    }
    const [name, param] = [inputNameOf(value), wholeParam(value)];
    if (name !== null) return own(input, name);
    return param ? inToolsType(typedValue(resource, target, param, others), pin, at) : value;
  };
  return fill(declared, "") as JsonObject;
}

/** `fixed` wins wherever both have a value, so that no input can change where a call points. */
function merged(open: Json | undefined, fixed: Json): Json {
  if (Array.isArray(open) && Array.isArray(fixed) && isObject(fixed[0]))
    return fixed.map((item, at) => merged(open[at], item));
  if (!isObject(open) || !isObject(fixed)) return fixed;
  const members = Object.entries(fixed).map(([key, member]) => [key, merged(own(open, key), member)]);
  return { ...open, ...Object.fromEntries(members) };
}

/** The arguments of a list or a detail. `params` are a list's filters, sort, search and paging. */
export function readArguments(call: Call, pin: PinnedTool, params: JsonObject = {}): JsonObject {
  const asked = Object.entries(params).reduce<Json>((all, [name, value]) => withValueAt(all, placeOf(name), value), {});
  return merged(asked, fillArguments(call, pin, call.operation.addressFields)) as JsonObject;
}

/** The arguments of any other operation. The input has passed `checkOperationInput`. */
export function inputArguments(
  call: Call & { marker?: string },
  pin: PinnedTool,
  input: JsonObject,
  current: JsonObject | null,
): JsonObject {
  const { resource, operation, target, marker } = call;
  const { addressFields: declared, http, idempotency } = operation;
  const given = { ...valuesToSend(resource, operation, input, current), ...markedFields(operation, marker) };
  const values = withParentFields(resource, operation, target, given);
  const placed = inputPlaces(declared).map(({ name }) => name);
  const rest = filterKeys(values, (name) => !placed.includes(name));
  const takesNone = operation.kind === "delete" && Object.keys(rest).length === 0;
  const all = merged(
    takesNone ? {} : withValueAt(undefined, http.body_at, rest),
    fillArguments(call, pin, declared, { input: values }),
  );
  const key = idempotency && marker !== undefined ? withValueAt(all, placeOf(idempotency.carrier), marker) : all;
  return key as JsonObject;
}
