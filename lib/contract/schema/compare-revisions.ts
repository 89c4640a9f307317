import { z } from "zod";
import { canonicalText, unique } from "@/lib/contract/values";
import { isObject, type Json, own } from "@/lib/platform/json";
import { jsonSchema } from "@/lib/platform/schemas";
import type { Contract } from "./contract";

export const differenceSchema = z.object({
  path: z.array(z.string()).describe("Keys from the top. An entry of a list stands under its own key or name."),
  before: jsonSchema.optional().describe("Absent for what is new."),
  after: jsonSchema.optional().describe("Absent for what is gone."),
});
export type Difference = z.output<typeof differenceSchema>;

function nameOf(entry: Json): string | null {
  if (!isObject(entry)) return null;
  const name = entry.key ?? entry.name ?? (entry.controller && `${entry.method} ${entry.path}`);
  return typeof name === "string" ? name : null;
}

/** Lists of Resources, actions, columns and routes are matched by name, so that one more does not shift the rest. */
function membersOf(value: Json | undefined): Record<string, Json> | null {
  if (!Array.isArray(value)) return isObject(value) ? value : null;
  const names = value.map(nameOf).filter((name) => name !== null);
  if (new Set(names).size < value.length) return null;
  return Object.fromEntries(names.map((name, at) => [name, value[at] ?? null]));
}

function* differences(path: string[], before: Json | undefined, after: Json | undefined): Generator<Difference> {
  const [old, now] = [membersOf(before), membersOf(after)];
  if (old && now && Array.isArray(before) === Array.isArray(after)) {
    for (const key of unique([...Object.keys(now), ...Object.keys(old)])) {
      yield* differences([...path, key], own(old, key), own(now, key));
    }
    if (!Array.isArray(before)) return;
    const [was, is] = [
      Object.keys(old).filter((key) => own(now, key)),
      Object.keys(now).filter((key) => own(old, key)),
    ];
    if (was.some((key, at) => key !== is[at])) yield { path: [...path, "(order)"], before: was, after: is };
  } else if (before === undefined || after === undefined || canonicalText(before) !== canonicalText(after)) {
    yield { path, before, after };
  }
}

export function compareValues(before: Json, after: Json): Difference[] {
  return [...differences([], before, after)];
}

/** What changed between two revisions, in time linear in their size. Layout and the order of keys do not count. */
export function compareRevisions(before: Contract, after: Contract): Difference[] {
  return compareValues(before as Json, after as Json);
}
