import { z } from "zod";
import type { App, Operation, Resource } from "@/lib/contract/catalog";
import { canonicalText } from "@/lib/contract/values";
import { type Json, stringifyJson } from "@/lib/platform/json";
import { supportedOperations } from "./build-app";

export const operationChangeSchema = z.object({
  name: z.string(),
  change: z.enum(["gone", "changed", "added"]),
  aspects: z.array(z.string()).describe("What changed about it, such as route, input or permission."),
});
export type OperationChange = z.output<typeof operationChangeSchema>;

const WORDING = new Set(["description", "label", "description_key", "label_key"]);

/** Wording changes nothing that a caller does. A property of such a name is an object, and stays. */
function meaningOf(value: unknown): Json {
  if (value instanceof Map) return meaningOf(Object.fromEntries(value));
  if (Array.isArray(value)) return value.map(meaningOf);
  if (typeof value !== "object" || value === null) return (value ?? null) as Json;
  const kept = Object.entries(value).filter(
    ([key, member]) => !WORDING.has(key) || (typeof member === "object" && member !== null),
  );
  return Object.fromEntries(kept.map(([key, member]) => [key, meaningOf(member)]));
}

function aspectsOf(app: App, resource: Resource, operation: Operation): Record<string, unknown> {
  const { kind, method, path, query, body, effect, idempotency, probe, sets, replaces, ifMatch } = operation;
  const isRead = kind === "list" || kind === "detail";
  return {
    route: [
      [method, path, operation.tool, query, operation.countPath, resource.parent?.key, resource.parentMatch],
      stringifyJson({ ...body, ...operation.addressFields }),
    ],
    input: [operation.inputSchema, operation.options, operation.maskParam, operation.bodyField, operation.carryIfValid],
    "pinned tool": app.pins.get(operation.tool ?? ""),
    permission: operation.permissions,
    effect: [effect, idempotency, probe, sets, replaces, ifMatch, operation.versionField, operation.pending],
    format: {
      ...operation.http,
      ...(kind !== "list" && { pagination: null, records_at: null, total_at: null, total_header: null }),
    },
    fields: isRead ? resource.fields : null,
    "hidden fields": resource.hidden,
    "filters and sorts": kind === "list" ? resource.list : null,
  };
}

function operationsOf(app: App): Map<string, Record<string, unknown>> {
  const resources = [...app.resources.values()];
  return new Map(
    resources.flatMap((resource) =>
      supportedOperations(resource).map((each) => [each.name, aspectsOf(app, resource, each)] as const),
    ),
  );
}

/** What callers would find different in another revision. */
export function changedOperations(before: App, after: App): OperationChange[] {
  const [old, present] = [operationsOf(before), operationsOf(after)];
  const spell = (value: unknown): string => canonicalText(meaningOf(value));
  const changes = [...old].flatMap(([name, was]): OperationChange[] => {
    const is = present.get(name);
    if (!is) return [{ name, change: "gone", aspects: [] }];
    const aspects = Object.keys(was).filter((aspect) => spell(was[aspect]) !== spell(is[aspect]));
    return aspects.length > 0 ? [{ name, change: "changed", aspects }] : [];
  });
  const added = [...present.keys()].filter((name) => !old.has(name));
  return [...changes, ...added.map((name): OperationChange => ({ name, change: "added", aspects: [] }))];
}
