import type { Change, Resource, Target } from "@/lib/contract/catalog";
import {
  type Baseline,
  changesSince,
  comparedValues,
  findDrift,
  snapshotOf,
  takeBaseline,
} from "@/lib/contract/records/diff";
import { parentTarget } from "@/lib/contract/records/target";
import { collect } from "@/lib/contract/values";
import { type Observation, stored } from "@/lib/plans/stored-step";
import { type JsonObject, own } from "@/lib/platform/json";
import type { PreparedStep } from "./prepare-step";
import { readRecord } from "./read-back";
import type { StepContext } from "./step-context";

/** How the record differs from what was approved, apart from what the Plan's own earlier Steps have changed. */
export async function driftSinceApproval(
  context: StepContext,
  prepared: PreparedStep,
  current: JsonObject,
): Promise<Change[]> {
  const approved = approvedValues(context, prepared, current);
  const drift = findDrift(prepared.resource, approved, current);
  if (drift.length === 0 && context.step.dependsOn.length === 0) return drift;
  const changed = (await changedByEarlierSteps(context, prepared)).filter(({ field }) =>
    Object.hasOwn(approved, field),
  );
  const expected = { ...approved, ...Object.fromEntries(changed.map(({ field, value }) => [field, value])) };
  return findDrift(prepared.resource, expected, current);
}

/** The values that the approval rests on. A field that the record has gained since counts as having been null. */
function approvedValues(
  { step }: StepContext,
  { resource, operation, input, ruleReads }: PreparedStep,
  current: JsonObject,
): Baseline {
  const seen = stored.record(step);
  // Nobody saw a record that the Plan itself creates, so only what its Steps observed can be compared.
  if (seen === null) return takeBaseline(resource, operation, input, current);
  const compared = operation.replaces ? [] : Object.keys(takeBaseline(resource, operation, input, current));
  const isSteady = (name: string): boolean => !resource.fields.get(name)?.declared.volatile;
  const read =
    ruleReads === true ? Object.keys({ ...seen, ...snapshotOf(resource, current) }).filter(isSteady) : ruleReads;
  return { ...collect([...compared, ...read], (name) => own(seen, name) ?? null), ...stored.baseline(step) };
}

/** A side effect cannot be told from an outside edit at the same moment, so it never excuses a field that is written. */
async function changedByEarlierSteps(
  { db, plan, step }: StepContext,
  { recordKey, written }: PreparedStep,
): Promise<Observation[]> {
  const earlier = await db.step.findMany({
    where: { planId: plan.id, index: { lt: step.index }, observed: { contains: recordKey ?? "" } },
    select: { observed: true },
    orderBy: { index: "asc" },
  });
  return earlier
    .flatMap((row) => stored.observed(row) ?? [])
    .filter(({ record, field, isOwn }) => record === recordKey && (isOwn || !Object.hasOwn(written, field)));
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
export async function watchAncestors(
  { outline, step }: StepContext,
  prepared: PreparedStep,
): Promise<() => Promise<Observation[]>> {
  const { reader } = prepared;
  const watches: (() => Promise<Observation[]>)[] = [];
  for (const { resource, target } of ancestorsOf(prepared.resource, prepared.target)) {
    const record = reader.connector.recordKey(resource, target);
    const isAimedAt = outline.slice(step.index + 1).some(({ recordKey, operation, kind }) =>
      // A record that the Plan creates has no key yet.
      recordKey ? recordKey === record : kind !== "create" && operation.startsWith(`${resource.key}.`),
    );
    const before = isAimedAt ? await readRecord({ reader, resource, target }) : null;
    if (before?.kind !== "record") continue;
    watches.push(async () => {
      const after = await readRecord({ reader, resource, target });
      if (after.kind !== "record") return [];
      const changes = changesSince(resource, comparedValues(resource, before.record.raw), after.record.raw);
      return Object.entries(changes).map(([field, value]) => ({ record, field, value, isOwn: false }));
    });
  }
  return async () => (await Promise.all(watches.map((watch) => watch()))).flat();
}
