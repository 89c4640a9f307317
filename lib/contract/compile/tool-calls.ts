import type { Operation, StandardOperation } from "@/lib/contract/catalog";
import type { Contract, DeclaredCall, DeclaredResource } from "@/lib/contract/schema/contract";
import { resolveRef } from "@/lib/contract/schema/json-schema";
import type { DeclaredMcp, PinnedTool } from "@/lib/contract/schema/mcp";
import { bodyParams, inputPlaces } from "@/lib/contract/template";
import { canonicalText, collect, segmentsOf, valueAt } from "@/lib/contract/values";
import { isObject, type Json, type JsonObject, own } from "@/lib/platform/json";
import type { Match, Route } from "./match-routes";

// What is particular to an App that is an MCP server. A tool stands where a route would, and its arguments where a
// JSON body would, so the rest of the compiler serves both protocols.

export function pinsOf({ pinned_tools = [] }: Contract): Map<string, PinnedTool> {
  return new Map(pinned_tools.map((pin) => [pin.name, pin]));
}

export function toolRoute({ tool = "", arguments: given = {} }: DeclaredCall): Route {
  return { method: "POST", path: "", tool, arguments: given };
}

export function matchTools({ operations = {} }: DeclaredResource): Record<StandardOperation, Match> {
  const pick = (kind: StandardOperation): Match =>
    operations[kind]?.tool
      ? toolRoute(operations[kind])
      : { reason: `The Contract gives no tool for it. Name one under operations.${kind}.` };
  return {
    list: pick("list"),
    detail: pick(operations.detail?.in_list ? "list" : "detail"),
    create: pick("create"),
    update: pick("update"),
    delete: pick("delete"),
  };
}

/** The part of a tool's own schema that describes the input, for an operation that declares none. */
export function pinnedInputSchema(pin: PinnedTool | undefined, { input_at = "" }: DeclaredMcp): JsonObject | null {
  if (!pin) return null;
  const root = pin.input_schema;
  let schema: Json | undefined = root;
  for (const segment of segmentsOf(input_at)) {
    if (!isObject(schema)) return null;
    schema = segment === "0" ? schema.items : isObject(schema.properties) ? own(schema.properties, segment) : undefined;
    if (isObject(schema)) schema = resolveRef(root, schema.$ref) ?? schema;
  }
  return isObject(schema) ? { ...collect(["$defs", "definitions"], (key) => own(root, key)), ...schema } : null;
}

/** The declared arguments that stand where the input goes, so that no input may have their names. */
export function argumentsBesideInput(given: JsonObject, inputAt: string): JsonObject {
  const beside = valueAt(given, inputAt);
  const placed = inputPlaces(given).map((place) => place.name);
  return isObject(beside)
    ? collect(Object.keys(beside), (key) => (placed.includes(key) ? undefined : beside[key]))
    : {};
}

export function isConstant(value: Json): boolean {
  return bodyParams(value).length === 0 && inputPlaces(value).length === 0;
}

/** Whether two calls are of one tool, and no constant argument, such as `method: get`, tells them apart. */
export function mayBeSameCall(...[a, b]: Pick<Operation, "tool" | "addressFields">[]): boolean {
  if (!a?.tool || a.tool !== b?.tool) return false;
  return !Object.entries(a.addressFields).some(([name, value]) => {
    const other = own(b.addressFields, name);
    return other !== undefined && [value, other].every(isConstant) && canonicalText(value) !== canonicalText(other);
  });
}
