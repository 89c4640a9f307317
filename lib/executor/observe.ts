import type { Resource, Target } from "@/lib/contract/catalog";
import { findDrift } from "@/lib/contract/records/diff";
import { parentTarget } from "@/lib/contract/records/target";
import { collect } from "@/lib/contract/values";
import { recordKeyOf, snapshotOf } from "@/lib/plans/step";
import type { JsonObject } from "@/lib/platform/json";
import { lookAtRecord } from "./look";
import type { Observation } from "./move";
import type { Turn } from "./turn";
import { type Work, writtenOf } from "./work";

/** The fields that differ from `before`, with the values that the stale check would read. */
function changesSince(resource: Resource, before: JsonObject, raw: JsonObject): JsonObject {
  const absent = collect(Object.keys(snapshotOf(resource, raw)), () => null);
  const drift = findDrift(resource, { ...absent, ...before }, raw);
  return Object.fromEntries(drift.map(({ field, after }) => [field, after ?? null]));
}

export function valuesOf(resource: Resource, raw: JsonObject): JsonObject {
  return changesSince(resource, {}, raw);
}

/** What a Step did to its record. Only an update says all that it writes. */
export function ownChanges(work: Work, record: string, before: JsonObject, raw: JsonObject | null): Observation[] {
  const written = writtenOf(work);
  return Object.entries(raw ? changesSince(work.resource, before, raw) : written).map(([field, value]) => {
    return { record, field, value, isOwn: work.operation.kind !== "update" || Object.hasOwn(written, field) };
  });
}

function ancestorsOf(resource: Resource, target: Target): { resource: Resource; target: Target }[] {
  const above = parentTarget(resource, target);
  return resource.parent && above
    ? [{ resource: resource.parent, target: above }, ...ancestorsOf(resource.parent, above)]
    : [];
}

/**
 * A write can change the records above its own, as a comment raises a count. This reads those that later Steps aim
 * at, and its result reads them again and gives the difference. What a crash in between loses makes a Step stale.
 */
export async function watchAncestors({ outline, step }: Turn, work: Work): Promise<() => Promise<Observation[]>> {
  const { reader } = work;
  const watches: (() => Promise<Observation[]>)[] = [];
  for (const { resource, target } of ancestorsOf(work.resource, work.target)) {
    const record = recordKeyOf(reader.endpoint.baseUrl, resource, target);
    const isAimedAt = outline.slice(step.index + 1).some(({ recordKey, operation, kind }) =>
      // A record that the Plan creates has no key yet.
      recordKey ? recordKey === record : kind !== "create" && operation.startsWith(`${resource.key}.`),
    );
    const before = isAimedAt ? await lookAtRecord({ reader, resource }, target) : null;
    if (before?.kind !== "record") continue;
    watches.push(async () => {
      const after = await lookAtRecord({ reader, resource }, target);
      if (after.kind !== "record") return [];
      const changes = changesSince(resource, valuesOf(resource, before.record.raw), after.record.raw);
      return Object.entries(changes).map(([field, value]) => ({ record, field, value, isOwn: false }));
    });
  }
  return async () => (await Promise.all(watches.map((watch) => watch()))).flat();
}
