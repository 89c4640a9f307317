import type { Change } from "@/lib/contract/catalog";
import { type Baseline, findDrift, snapshotOf, takeBaseline } from "@/lib/contract/records/diff";
import { showsWritten, valueAfter } from "@/lib/contract/records/fields";
import { propertiesOf } from "@/lib/contract/schema/json-schema";
import { collect, filterKeys } from "@/lib/contract/values";
import { observedAhead } from "@/lib/plans/follow-up/undo-order";
import { baselineAfter } from "@/lib/plans/observations";
import { type Observation, stored } from "@/lib/plans/stored-step";
import { type JsonObject, own } from "@/lib/platform/json";
import type { PreparedStep } from "./prepare-step";
import type { StepContext } from "./step-context";

/** How the record differs from what was approved, apart from what the Plan's own earlier Steps have changed. */
export async function driftSinceApproval(
  context: StepContext,
  prepared: PreparedStep,
  current: JsonObject,
): Promise<Change[]> {
  const { resource, written, ruleReads } = prepared;
  const approved = approvedValues(context, prepared, current);
  // A rule may have read any item of a merged list.
  const unruled = filterKeys(written, (name) => ruleReads !== true && !ruleReads.includes(name));
  const drift = findDrift(resource, approved, current, unruled);
  if (drift.length === 0 && context.step.dependsOn.length === 0) return drift;
  const expected = baselineAfter(resource, approved, await changedByEarlierSteps(context, prepared));
  return findDrift(resource, expected, current, unruled);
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
async function changedByEarlierSteps({ db, plan, step }: StepContext, prepared: PreparedStep): Promise<Observation[]> {
  const { recordKey, written } = prepared;
  const earlier = await db.step.findMany({
    where: { planId: plan.id, index: { lt: step.index }, observed: { contains: recordKey ?? "" } },
    select: { observed: true },
    orderBy: { index: "asc" },
  });
  const inPlan = earlier.flatMap((row) => stored.observed(row) ?? []);
  return [...(await observedAhead(db, plan, recordKey ? [recordKey] : [])), ...inPlan]
    .filter(({ record, field, isOwn }) => record === recordKey && (isOwn || !Object.hasOwn(written, field)))
    .filter((observation) => step.record === null || !wouldRevert(prepared, observation));
}

/** Whether a replacing update, by what it carries over or leaves out, would take back a change unseen. */
function wouldRevert(
  { resource, operation, written, carriedOver = [] }: PreparedStep,
  { field, value }: Observation,
): boolean {
  if (!operation.replaces || !propertiesOf(operation.inputSchema).includes(field)) return false;
  const sent = own(written, field);
  if (sent === undefined) return value !== null;
  const after = valueAfter(resource, field, value, sent);
  return carriedOver.includes(field) && !showsWritten(resource, field, after, value);
}
