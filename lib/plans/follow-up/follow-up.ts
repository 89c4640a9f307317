import { v7 as uuidv7 } from "uuid";
import type { CallContext } from "@/lib/calls/context";
import { textOf } from "@/lib/contract/values";
import type { Item, StepRef } from "@/lib/plans/item";
import { findPlan, lockPlan, type Plan } from "@/lib/plans/plan";
import { findRepeated, fingerprintOf } from "@/lib/plans/propose/dedupe";
import { checkItems, draftSteps, inBatch, type NamedDraft, verifyItems } from "@/lib/plans/propose/prepare";
import { insertPlan, type NewStep, requireRoom, submitToRules } from "@/lib/plans/propose/propose";
import { asCallerOf, findDecidablePlan, type ReviewerContext } from "@/lib/plans/review/as-caller";
import { holdRules } from "@/lib/plans/rules/applied-rules";
import { resourceOfStep } from "@/lib/plans/step";
import { findRefs, isStepRef, replaceRefs, valueOfRef } from "@/lib/plans/step-refs";
import { encode, type Observation, stored } from "@/lib/plans/stored-step";
import { isUniqueViolation } from "@/lib/platform/database/failures";
import type { OnError, StepRow } from "@/lib/platform/database/rows";
import { Problem } from "@/lib/platform/errors";
import { hashOf } from "@/lib/platform/hash";
import type { Json } from "@/lib/platform/json";
import { changedSince, OwnChanges, valuesSeen } from "./changed-since";
import { claiming, type FollowUpOrigin, intentOf, takeUp } from "./intents";
import { changedOutside } from "./inverse";
import type { LeftOut } from "./left-out";
import { loadWritesAhead } from "./undo-order";

export type FollowUp = { plan: Plan; leftOut: LeftOut[] };

/** The Plan that is followed up, and its caller. */
export type Source = { plan: Plan; steps: StepRow[]; call: CallContext };

/** An item of the new Plan, whose references and `after` still use the old Plan's indexes. */
export type Candidate = {
  step: StepRow;
  item: Item;
  /** The Steps without which it cannot be proposed. */
  needs: number[];
  /** What it leaves of its Step. */
  unrestored: LeftOut[];
};

/** What is particular to an Undo, or to proposing again. */
export interface Outline {
  readonly origin: FollowUpOrigin;
  readonly candidates: Candidate[];
  readonly leftOut: LeftOut[];
  readonly onError: OnError;
  readonly afterPlanIds: string[];
  /** Steps of later Plans whose side effects are not to be taken for someone's edit. */
  readonly excused: StepRow[];
}

export const UNSETTLED = "It may or may not have been applied. Settle it first.";
export const ERASED = "Its values have been erased.";
const TAKEN = "A later Plan has already taken it up.";

export async function openSource(context: ReviewerContext, id: string, origin: FollowUpOrigin): Promise<Source> {
  const { plan, steps } = await findDecidablePlan(context, id);
  if (!plan.endedAt) throw new Problem("unavailable", "This Plan has not ended. Wait for it, or cancel it first.");
  return { plan, steps, call: await asCallerOf(context, plan, origin === "undo" ? "nothing" : "live") };
}

/** Points the items at the new Plan's indexes, and puts in the results of Steps that have already run. */
function itemsOf(candidates: readonly Candidate[], steps: readonly StepRow[]): Item[] {
  const positions = new Map(candidates.map(({ step }, at) => [step.index, at]));
  const moved = (ref: StepRef): StepRef | null => {
    const $step = positions.get(ref.$step);
    return $step === undefined || steps[ref.$step]?.status === "succeeded" ? null : { ...ref, $step };
  };
  const address = (value: string | StepRef): string | StepRef =>
    isStepRef(value)
      ? (moved(value) ?? textOf(resultFor(value, steps) ?? null) ?? steps[value.$step]?.recordId ?? "")
      : value;
  return candidates.map(({ item }) => ({
    ...item,
    id: isStepRef(item.id) ? (moved(item.id) ?? steps[item.id.$step]?.recordId ?? "") : item.id,
    parent: Object.fromEntries(Object.entries(item.parent ?? {}).map(([name, value]) => [name, address(value)])),
    input: replaceRefs(item.input ?? {}, (ref) => moved(ref) ?? resultFor(ref, steps) ?? null),
    after: (item.after ?? []).flatMap((index) => positions.get(index) ?? []),
  }));
}

function resultFor(ref: StepRef, steps: readonly StepRow[]): Json | undefined {
  return valueOfRef(ref, steps[ref.$step]);
}

function withoutResult({ item }: Candidate, steps: readonly StepRow[]): string | undefined {
  const lost = findRefs(item.input ?? {}).find(
    ({ ref }) => steps[ref.$step]?.status === "succeeded" && resultFor(ref, steps) === undefined,
  )?.ref;
  return lost && `It uses a value that the result of Step ${lost.$step + 1} does not hold.`;
}

/** Keeps the candidates that could be proposed now, and gives the reason for each of the others. */
async function sift(
  { call, steps }: Source,
  candidates: Candidate[],
): Promise<{ kept: Candidate[]; refused: LeftOut[] }> {
  const verdicts = await verifyItems(call, itemsOf(candidates, steps));
  const kept: Candidate[] = [];
  const refused: LeftOut[] = [];
  for (const [at, candidate] of candidates.entries()) {
    const { code, issues = [] } = verdicts[at] ?? {};
    const fault = issues[0]?.message;
    if (code === "app_error" || code === "app_timeout" || code === "rate_limited") throw new Problem(code, fault ?? "");
    const missing = candidate.needs.find((index) => !kept.some(({ step }) => step.index === index));
    const reason =
      missing === undefined
        ? (withoutResult(candidate, steps) ?? fault)
        : `It depends on Step ${missing + 1}, which cannot be proposed again.`;
    if (reason) refused.push({ index: candidate.step.index, reason });
    else kept.push(candidate);
  }
  return { kept, refused };
}

function nothingLeft(origin: FollowUpOrigin, leftOut: readonly LeftOut[]): Problem {
  const issues = leftOut.map(({ index, reason }) => ({ path: `/steps/${index}`, message: reason }));
  const what = origin === "undo" ? "undone" : "proposed again";
  const detail = `No Step of this Plan can be ${what}. ${leftOut[0]?.reason ?? ""}`.trim();
  return new Problem("unsupported_operation", detail, { issues });
}

/** Gives each draft its intent, and what the first Plan left or saw. An Undo spares a record that has changed since. */
async function compareWithSource(
  { plan, steps, call }: Source,
  { origin, candidates, excused }: Outline,
  drafts: readonly NamedDraft[],
): Promise<NewStep[]> {
  const intents = steps.map((step) => intentOf(origin, step));
  const followedUp = await call.db.step.findMany({
    where: { intent: { in: intents }, status: "succeeded", planId: { not: plan.id } },
  });
  const changes = new OwnChanges([...steps, ...followedUp], excused);
  const isUndo = origin === "undo";
  const spared = new Set<number>();
  return candidates.flatMap(({ step: first }, at) => {
    const draft = drafts[at];
    if (!draft) return [];
    const { resource } = resourceOfStep(call.run, draft);
    const { written } = stored.content(draft);
    const start = first.record === null ? null : { ...valuesSeen(first), ...(!isUndo && stored.expected(first)) };
    // What made a Step stale stays a change, though it came while another Step ran.
    const counts = ({ field, isOwn }: Observation): boolean => isUndo || isOwn || !Object.hasOwn(written, field);
    const expected = encode(changes.expectedBy(resource, draft, start, counts));
    const hasChanged = changedSince(resource, { ...draft, expected }).length > 0;
    if (isUndo && (hasChanged || draft.dependsOn.some((index) => spared.has(index)))) spared.add(at);
    const intent = intentOf(origin, first);
    return { ...draft, expected, intent, claim: intent, status: spared.has(at) ? "excluded" : "pending" };
  });
}

/** Reads the records and stores the Plan. A twin that got there first makes this fail, by the index on claims. */
async function store(source: Source, outline: Outline): Promise<Plan> {
  const { call, steps } = source;
  const { db, caller, config, actor } = call;
  const { origin, candidates, onError, afterPlanIds } = outline;
  const isUndo = origin === "undo";
  const items = itemsOf(candidates, steps);
  const checked = checkItems(call, items, inBatch);
  const id = uuidv7();
  // No proposal of the agent is ever taken for an Undo, nor the other way round.
  const fingerprint = isUndo
    ? { contentHash: hashOf(id), dedupeHash: null }
    : fingerprintOf(caller, config.limits, { items: checked, onError });
  const ahead = await loadWritesAhead(db, outline, steps);
  const drafts = await compareWithSource(source, outline, await draftSteps(call, id, checked, inBatch, { ahead }));
  const proposal = {
    items,
    locate: inBatch,
    onError,
    reason: isUndo ? undefined : (source.plan.reason ?? undefined),
    source: { origin, sourcePlanId: source.plan.id },
  };
  const dealtWith = candidates
    .filter(({ step }) => changedOutside(step).length === 0)
    .map(({ step }) => ({ index: step.index, intent: intentOf(origin, step) }));

  return db.transaction(async (tx) => {
    await holdRules(tx);
    if (!isUndo) {
      // The agent may have proposed the same again by itself.
      await tx.lock(fingerprint.contentHash);
      const same = await findRepeated(tx, caller, fingerprint);
      if (same) return same;
      await requireRoom(tx, call);
    }
    // The new Plan would bring back what has just been erased.
    if (Number((await lockPlan(tx, source.plan.id)).plan.erasedAt) !== Number(source.plan.erasedAt))
      throw new Problem(
        "plan_changed",
        "Values of this Plan have just been erased. Load it again to see what is left.",
      );
    const columns = { ...fingerprint, afterPlanIds, leftOut: encode(outline.leftOut) };
    const { steps: inserted, ...locked } = await insertPlan(tx, call, proposal, { ...columns, id, drafts });
    await takeUp(locked, actor, dealtWith);
    return (await submitToRules(call, locked, inserted)).plan;
  });
}

/** Proposes what can still be proposed, and says why the rest cannot. Asking twice finds the first answer. */
export async function followUp(source: Source, outline: Outline, triesLeft = 2): Promise<FollowUp> {
  const { db } = source.call;
  const { origin, candidates } = outline;
  const rivals = await db.step.findMany({
    where: claiming(candidates.map(({ step }) => intentOf(origin, step))),
    select: { intent: true, planId: true, plan: { select: { endedAt: true } } },
  });
  const claimed = new Set(rivals.map(({ intent }) => intent));
  const isTaken = ({ step }: Candidate): boolean => claimed.has(intentOf(origin, step));
  const taken = candidates.filter(isTaken);
  const { kept, refused } = await sift(
    source,
    candidates.filter((each) => !isTaken(each)),
  );
  const leftOutWith = (covered: Candidate[], more: LeftOut[]): LeftOut[] => {
    // A record that the Undo deletes needs nothing else taken back.
    const deleted = covered
      .filter(({ step }) => origin === "undo" && step.kind === "create")
      .map(({ step }) => step.recordKey);
    return [...outline.leftOut, ...refused, ...covered.flatMap(({ unrestored }) => unrestored), ...more]
      .filter(({ index }) => !deleted.includes(source.steps[index]?.recordKey ?? ""))
      .sort((a, b) => a.index - b.index);
  };

  const open = kept.length === 0 && rivals.find(({ plan }) => plan.endedAt === null);
  if (open) return { plan: await findPlan(db, { id: open.planId }), leftOut: leftOutWith(taken, []) };
  const leftOut = leftOutWith(
    kept,
    taken.map(({ step }) => ({ index: step.index, reason: TAKEN })),
  );
  if (kept.length === 0) throw nothingLeft(origin, leftOut);
  try {
    return { plan: await store(source, { ...outline, candidates: kept, leftOut }), leftOut };
  } catch (error) {
    if (triesLeft === 0 || !isUniqueViolation(error)) throw error;
    return followUp(source, outline, triesLeft - 1);
  }
}
