import type { Resource, Target } from "@/lib/contract/catalog";
import { comparedValues, driftSince, storedValues } from "@/lib/contract/records/diff";
import { parentTarget, pathValueFault } from "@/lib/contract/records/target";
import { filterKeys } from "@/lib/contract/values";
import { referencesIn } from "@/lib/plans/names/references";
import { observing } from "@/lib/plans/observations";
import { knownParentOf } from "@/lib/plans/step";
import { encode, type Observation, stored, type Watched } from "@/lib/plans/stored-step";
import type { Prisma, StepRow } from "@/lib/platform/database/rows";
import type { JsonObject } from "@/lib/platform/json";
import type { PreparedStep } from "./prepare-step";
import { readRecord } from "./read-back";
import { findFirstWrite, mayWaitFor, type StepContext, secondsSince } from "./step-context";

/** Beyond the write's settle time: enough to wait out a limit of so many requests a minute. */
const WATCH_SECONDS = 60;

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

/** The records of some other Steps of the Plan. */
async function recordsOf(
  { db, step }: StepContext,
  { binding, target }: PreparedStep,
  where: Prisma.StepWhereInput,
): Promise<Located[]> {
  const others = await db.step.findMany({ where: { ...where, planId: step.planId, binding: binding.name } });
  return others.flatMap((other) => {
    const resource = binding.app.resources.get(other.operation.split(".")[0] ?? "");
    const parent = knownParentOf(stored.content(other));
    const isLocated = other.recordId !== null && resource?.parentParams.every((name) => Object.hasOwn(parent, name));
    return resource && isLocated ? [{ resource, target: { context: target.context, parent, id: other.recordId } }] : [];
  });
}

/** A Contract need not declare a link, but the Plan shows it: a Step follows a create, or a delete follows the Step. */
function tiedByPlan(context: StepContext, prepared: PreparedStep): Promise<Located[]> | Located[] {
  const { step, outline } = context;
  const indexes = outline
    .filter(({ index, kind, dependsOn }) =>
      kind === "create" ? step.dependsOn.includes(index) : kind === "delete" && dependsOn.includes(step.index),
    )
    .map(({ index }) => index);
  return indexes.length > 0 ? recordsOf(context, prepared, { index: { in: indexes } }) : [];
}

/** For a delete: the records that an earlier Step changed along with this one. Their history may still mention it. */
async function formerlyLinked(context: StepContext, prepared: PreparedStep): Promise<Located[]> {
  const { db, plan, step } = context;
  const { operation, recordKey } = prepared;
  if (operation.kind !== "delete" || recordKey === null) return [];
  const isEarlier = [{ planId: plan.id, index: { lt: step.index } }, { planId: { in: plan.afterPlanIds } }];
  const earlier = await db.step.findMany({
    where: { AND: [{ OR: isEarlier }, observing([recordKey])] },
    select: { observed: true },
  });
  const keys = earlier.flatMap((row) => stored.observed(row) ?? []).map(({ record }) => record);
  return keys.length > 0 ? recordsOf(context, prepared, { index: { gt: step.index }, recordKey: { in: keys } }) : [];
}

/** Those that later Steps aim at, and those that the agent created, which an Undo would compare whole. By key. */
async function worthWatching(context: StepContext, prepared: PreparedStep): Promise<[string, Located][]> {
  const { db, plan, outline, step } = context;
  const around = [
    ...ancestorsOf(prepared.resource, prepared.target),
    ...linkedBy(step, prepared),
    ...(await tiedByPlan(context, prepared)),
    ...(await formerlyLinked(context, prepared)),
  ];
  const related = new Map(
    around.map((each) => [prepared.reader.connector.recordKey(each.resource, each.target), each]),
  );
  if (prepared.recordKey !== null) related.delete(prepared.recordKey);
  if (related.size === 0) return [];
  // Asked for each Step, since another Plan may have created one of them since the last.
  const created = await db.step.findMany({
    where: { recordKey: { in: [...related.keys()] }, kind: "create", plan: { agentId: plan.agentId } },
    select: { recordKey: true },
  });
  const known = [...created, ...outline.slice(step.index + 1)].map(({ recordKey }) => recordKey);
  return [...related].filter(
    ([key, { resource }]) =>
      known.includes(key) ||
      // A record that the Plan creates had no key when the outline was read.
      outline
        .slice(step.index + 1)
        .some(
          ({ recordKey, kind, operation }) =>
            !recordKey && kind !== "create" && operation.startsWith(`${resource.key}.`),
        ),
  );
}

/**
 * Throws a rate limit that ends within `seconds`, to be waited out. Null for a record that cannot be read, whose changes
 * then count as someone else's.
 */
async function readRelated(
  context: StepContext,
  { reader }: PreparedStep,
  located: Located,
  seconds = Number.POSITIVE_INFINITY,
): Promise<JsonObject | null> {
  const read = await readRecord({ reader, ...located });
  if (read.kind === "error" && mayWaitFor(context, read.problem) && (read.problem.retryAfterSeconds ?? 0) < seconds)
    throw read.problem;
  return read.kind === "record" ? read.record.raw : null;
}

/**
 * A write can change the records around its own: a comment raises its issue's count, and a link shows at both its ends.
 * This reads those that matter, as the Step's `watched` column. The mark stores it, so it outlasts a wait or a crash.
 */
export async function watchRelated(context: StepContext, prepared: PreparedStep): Promise<string | null> {
  const watched: Watched[] = [];
  for (const [record, { resource, target }] of await worthWatching(context, prepared)) {
    const raw = await readRelated(context, prepared, { resource, target });
    const values = raw && storedValues(resource, comparedValues(resource, raw), []);
    if (values) watched.push({ record, resource: resource.key, parent: target.parent, id: target.id, values });
  }
  return watched.length > 0 ? encode(watched) : null;
}

/** Reads the watched records again, and gives the difference. Long after the write, that is as likely a person's edit. */
export async function findSideEffects(context: StepContext, prepared: PreparedStep): Promise<Observation[]> {
  const sent = findFirstWrite(context.attempts);
  const secondsLeft = sent ? prepared.operation.pending.settleSeconds + WATCH_SECONDS - secondsSince(sent, context) : 0;
  if (secondsLeft <= 0) return [];
  const observed: Observation[] = [];
  for (const { record, resource: key, parent, id, values } of stored.watched(context.step) ?? []) {
    const resource = prepared.binding.app.resources.get(key);
    const target = { context: prepared.target.context, parent, id };
    const raw = resource && (await readRelated(context, prepared, { resource, target }, secondsLeft));
    if (!raw) continue;
    for (const { field, before: was, after: value = null } of driftSince(resource, values, raw))
      observed.push({ record, field, value, was, isOwn: false });
  }
  return observed;
}
