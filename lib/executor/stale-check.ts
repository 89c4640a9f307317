import type { Change, Resource, Target } from "@/lib/contract/catalog";
import {
  type Baseline,
  changesSince,
  comparedValues,
  findDrift,
  snapshotOf,
  takeBaseline,
} from "@/lib/contract/records/diff";
import { showsWritten, valueAfter } from "@/lib/contract/records/fields";
import { parentTarget, pathValueFault } from "@/lib/contract/records/target";
import { propertiesOf } from "@/lib/contract/schema/json-schema";
import { collect, filterKeys } from "@/lib/contract/values";
import { referencesIn } from "@/lib/plans/names/references";
import { knownParentOf } from "@/lib/plans/step";
import { type Observation, stored } from "@/lib/plans/stored-step";
import type { StepRow } from "@/lib/platform/database/rows";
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
  const { resource, written, ruleReads } = prepared;
  const approved = approvedValues(context, prepared, current);
  // A rule may have read any item of a merged list.
  const unruled = filterKeys(written, (name) => ruleReads !== true && !ruleReads.includes(name));
  const drift = findDrift(resource, approved, current, unruled);
  if (drift.length === 0 && context.step.dependsOn.length === 0) return drift;
  const expected = new Map(Object.entries(approved));
  for (const { field, value } of await changedByEarlierSteps(context, prepared)) {
    if (expected.has(field)) expected.set(field, valueAfter(resource, field, expected.get(field), value));
  }
  return findDrift(resource, Object.fromEntries(expected), current, unruled);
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
  return earlier
    .flatMap((row) => stored.observed(row) ?? [])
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

type Located = { resource: Resource; target: Target };

function ancestorsOf(resource: Resource, target: Target): Located[] {
  const above = parentTarget(resource, target);
  return resource.parent && above
    ? [{ resource: resource.parent, target: above }, ...ancestorsOf(resource.parent, above)]
    : [];
}

/** The records that a write ties its own to, or unties it from. */
function linkedBy(step: StepRow, prepared: PreparedStep): Located[] {
  const { operation, target, written } = prepared;
  const untied = filterKeys(
    stored.record(step) ?? {},
    (name) => operation.kind === "delete" || Object.hasOwn(written, name),
  );
  return referencesIn(prepared, [...Object.entries(untied), ...Object.entries(written)])
    .filter(({ resource, id }) => resource.idParams.length === 1 && pathValueFault(id) === null)
    .filter(({ resource }) => resource.parentParams.every((name) => Object.hasOwn(target.parent, name)))
    .map(({ resource, id }) => {
      const parent = filterKeys(target.parent, (name) => resource.parentParams.includes(name));
      return { resource, target: { context: target.context, parent, id } };
    });
}

/** For a delete: the records that an earlier Step changed along with this one. Their history may still mention it. */
async function formerlyLinked({ db, step }: StepContext, prepared: PreparedStep): Promise<Located[]> {
  const { binding, operation, recordKey, target } = prepared;
  if (operation.kind !== "delete" || recordKey === null) return [];
  const { planId, index } = step;
  const earlier = await db.step.findMany({
    where: { planId, index: { lt: index }, observed: { contains: recordKey } },
    select: { observed: true },
  });
  const keys = earlier.flatMap((row) => stored.observed(row) ?? []).map(({ record }) => record);
  if (keys.length === 0) return [];
  const where = { planId, index: { gt: index }, binding: binding.name, recordKey: { in: keys } };
  return (await db.step.findMany({ where })).flatMap((later) => {
    const resource = binding.app.resources.get(later.operation.split(".")[0] ?? "");
    const parent = knownParentOf(stored.content(later));
    return resource ? [{ resource, target: { context: target.context, parent, id: later.recordId } }] : [];
  });
}

/**
 * A write can change the records around its own: a comment raises its issue's count, and a link shows at both its ends.
 * This reads those that later Steps aim at, and its result reads them again and gives the difference. What a crash in
 * between loses makes a Step stale.
 */
export async function watchRelated(
  context: StepContext,
  prepared: PreparedStep,
): Promise<() => Promise<Observation[]>> {
  const { outline, step } = context;
  const { reader } = prepared;
  const watches: (() => Promise<Observation[]>)[] = [];
  const seen = new Set([prepared.recordKey]);
  for (const { resource, target } of [
    ...ancestorsOf(prepared.resource, prepared.target),
    ...linkedBy(step, prepared),
    ...(await formerlyLinked(context, prepared)),
  ]) {
    const record = reader.connector.recordKey(resource, target);
    if (seen.has(record)) continue;
    seen.add(record);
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
