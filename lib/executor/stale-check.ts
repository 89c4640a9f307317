import type { Change } from "@/lib/contract/catalog";
import { type Baseline, findDrift, takeBaseline } from "@/lib/contract/records/diff";
import { collect } from "@/lib/contract/values";
import { decode, snapshotOf } from "@/lib/plans/step";
import { type JsonObject, own } from "@/lib/platform/json";
import type { Observation } from "./move";
import type { StepContext } from "./turn";
import { type Work, writtenOf } from "./work";

/** The values that the approval rests on. A field that the record has gained since counts as having been null. */
function approvedOf(
  { step }: StepContext,
  { resource, operation, input, ruleReads }: Work,
  current: JsonObject,
): Baseline {
  const seen = decode<JsonObject>(step.record);
  // Nobody saw a record that the Plan itself creates, so only what its Steps observed can be compared.
  if (seen === null) return takeBaseline(resource, operation, input, current);
  const compared = operation.replaces ? [] : Object.keys(takeBaseline(resource, operation, input, current));
  const isSteady = (name: string): boolean => !resource.fields.get(name)?.declared.volatile;
  const read =
    ruleReads === true ? Object.keys({ ...seen, ...snapshotOf(resource, current) }).filter(isSteady) : ruleReads;
  return { ...collect([...compared, ...read], (name) => own(seen, name) ?? null), ...decode<Baseline>(step.baseline) };
}

/** A side effect cannot be told from an outside edit at the same moment, so it never excuses a field that is written. */
async function changedByThePlan({ db, plan, step }: StepContext, work: Work): Promise<Observation[]> {
  const earlier = await db.step.findMany({
    where: { planId: plan.id, index: { lt: step.index }, observed: { contains: work.recordKey ?? "" } },
    select: { observed: true },
    orderBy: { index: "asc" },
  });
  const written = writtenOf(work);
  return earlier
    .flatMap(({ observed }) => decode<Observation[]>(observed) ?? [])
    .filter(({ record, field, isOwn }) => record === work.recordKey && (isOwn || !Object.hasOwn(written, field)));
}

/** How the record differs from what was approved, apart from what the Plan's own earlier Steps have changed. */
export async function driftOf(context: StepContext, work: Work, current: JsonObject): Promise<Change[]> {
  const approved = approvedOf(context, work, current);
  const drift = findDrift(work.resource, approved, current);
  if (drift.length === 0 && context.step.dependsOn.length === 0) return drift;
  const changed = (await changedByThePlan(context, work)).filter(({ field }) => Object.hasOwn(approved, field));
  const expected = { ...approved, ...Object.fromEntries(changed.map(({ field, value }) => [field, value])) };
  return findDrift(work.resource, expected, current);
}
