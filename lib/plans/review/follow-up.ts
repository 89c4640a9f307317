import type { CallContext } from "@/lib/calls/context";
import { textOf } from "@/lib/contract/values";
import type { Item, StepRef } from "@/lib/plans/item";
import { findPlan, OPEN, type Plan } from "@/lib/plans/plan";
import { inBatch, verifyItems } from "@/lib/plans/propose/prepare";
import { propose } from "@/lib/plans/propose/propose";
import { findRefs, isStepRef, replaceRefs, valueOfRef } from "@/lib/plans/step-refs";
import type { PlanOrigin, StepRow } from "@/lib/platform/database/rows";
import { Problem } from "@/lib/platform/errors";
import type { Json } from "@/lib/platform/json";
import { asCallerOf, findDecidablePlan, itemOf, type ReviewerContext } from "./as-caller";
import { changedOutside, inverseOf, type Unrestored } from "./inverse";

export type LeftOut = { index: number; reason: string };
export type FollowUp = { plan: Plan; leftOut: LeftOut[]; notRestored: (Unrestored & { index: number })[] };

const UNSETTLED = "It may or may not have been applied. Settle it first.";
const TAKEN = "A later Plan has already taken it up.";

type FollowUpOrigin = Exclude<PlanOrigin, "agent">;

const byIndex = (a: LeftOut, b: LeftOut): number => a.index - b.index;

/** An item of the new Plan, whose references and `after` still use the old Plan's indexes. */
type Candidate = { index: number; item: Item; needs: number[]; unrestored?: Unrestored[] };

/** Points an item at the new Plan's indexes, and puts in the results of Steps that have already run. */
function renumber(item: Item, kept: readonly Candidate[], steps: readonly StepRow[], live: boolean): Item {
  const positionOf = (index: number): number => (live ? kept.findIndex((other) => other.index === index) : -1);
  const moved = (ref: StepRef): StepRef | null =>
    positionOf(ref.$step) >= 0 ? { ...ref, $step: positionOf(ref.$step) } : null;
  const address = (value: string | StepRef): string | StepRef =>
    isStepRef(value)
      ? (moved(value) ?? textOf(resultFor(value, steps) ?? null) ?? steps[value.$step]?.recordId ?? "")
      : value;
  return {
    ...item,
    id: isStepRef(item.id) ? (moved(item.id) ?? steps[item.id.$step]?.recordId ?? "") : item.id,
    parent: Object.fromEntries(Object.entries(item.parent ?? {}).map(([name, value]) => [name, address(value)])),
    input: replaceRefs(item.input ?? {}, (ref) => moved(ref) ?? resultFor(ref, steps) ?? null),
    after: (item.after ?? []).map(positionOf).filter((position) => position >= 0),
  };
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
  call: CallContext,
  candidates: Candidate[],
  steps: readonly StepRow[],
  itemsOf: (list: Candidate[]) => Item[],
): Promise<{ kept: Candidate[]; refused: LeftOut[] }> {
  const verdicts = await verifyItems(call, itemsOf(candidates));
  const kept: Candidate[] = [];
  const refused: LeftOut[] = [];
  for (const [at, candidate] of candidates.entries()) {
    const { code, issues = [] } = verdicts[at] ?? {};
    const fault = issues[0]?.message;
    if (code === "app_error" || code === "app_timeout") throw new Problem(code, fault ?? "");
    const missing = candidate.needs.find((index) => !kept.some((other) => other.index === index));
    const reason =
      missing === undefined
        ? (withoutResult(candidate, steps) ?? fault)
        : `It depends on Step ${missing + 1}, which cannot be proposed again.`;
    if (reason) refused.push({ index: candidate.index, reason });
    else kept.push(candidate);
  }
  return { kept, refused };
}

function notRestoredBy(candidates: readonly Candidate[]): FollowUp["notRestored"] {
  return candidates
    .flatMap(({ index, unrestored = [] }) => unrestored.map((each) => ({ index, ...each })))
    .sort(byIndex);
}

function nothingLeft(origin: FollowUpOrigin, leftOut: readonly LeftOut[]): Problem {
  const issues = leftOut.map(({ index, reason }) => ({ path: `/steps/${index}`, message: reason }));
  const what = origin === "undo" ? "undone" : "proposed again";
  const detail = `No Step of this Plan can be ${what}. ${leftOut[0]?.reason ?? ""}`.trim();
  return new Problem("unsupported_operation", detail, { issues });
}

/** Proposes what can still be proposed, and says why the rest cannot. */
async function followUp(
  context: ReviewerContext,
  id: string,
  origin: FollowUpOrigin,
  pick: (call: CallContext, steps: StepRow[]) => (Candidate | LeftOut)[],
): Promise<FollowUp> {
  const { db } = context;
  const { plan: source, steps } = await findDecidablePlan(context, id);
  if (!source.endedAt) throw new Problem("unavailable", "This Plan has not ended. Wait for it, or cancel it first.");
  const call = await asCallerOf(context, source);
  const picked = pick(call, steps);
  const itemsOf = (list: Candidate[]): Item[] =>
    list.map(({ item }) => renumber(item, list, steps, origin === "reproposal"));

  // A Step that is proposed again keeps its intent, however many Plans it goes through.
  const intentOf = ({ index }: { index: number }): string =>
    (origin === "reproposal" ? steps[index]?.intent : null) ?? `${origin} ${id} ${index}`;
  const rivals = await db.step.findMany({
    where: { intent: { in: picked.map(intentOf) }, status: { in: [...OPEN, "succeeded", "unknown"] } },
    select: { intent: true, planId: true, status: true },
  });
  const taken = new Set(rivals.map(({ intent }) => intent));
  const isTaken = (each: { index: number }): boolean => taken.has(intentOf(each));
  const free = picked.filter((each) => !isTaken(each));
  const { kept, refused } = await sift(
    call,
    free.filter((each) => "item" in each),
    steps,
    itemsOf,
  );
  const impossible = [...free.filter((each) => "reason" in each), ...refused].sort(byIndex);

  // Asking twice finds the first answer.
  const open = kept.length === 0 && rivals.find(({ status }) => status === "pending");
  if (open) {
    const notRestored = notRestoredBy(picked.filter((each) => "item" in each).filter(isTaken));
    return { plan: await findPlan(db, { id: open.planId }), leftOut: impossible, notRestored };
  }
  const leftOut = [...impossible, ...picked.filter(isTaken).map(({ index }) => ({ index, reason: TAKEN }))].sort(
    byIndex,
  );
  if (kept.length === 0) throw nothingLeft(origin, leftOut);

  const { plan } = await propose(call, {
    items: itemsOf(kept),
    locate: inBatch,
    onError: source.onError,
    reason: origin === "undo" ? undefined : (source.reason ?? undefined),
    source: { origin, sourcePlanId: id },
    intents: kept.map(intentOf),
  });
  // The new Plan deals with these Steps, so they wait for nobody any more.
  const dealtWith = kept
    .map(({ index }) => index)
    .filter((index) => !steps[index] || changedOutside(steps[index]).length === 0);
  const carried = { planId: id, index: { in: dealtWith }, attention: true };
  await db.step.updateMany({ where: carried, data: { attention: false } });
  return { plan, leftOut, notRestored: notRestoredBy(kept) };
}

/** A new Plan of the Steps that are known to have written nothing, read afresh. */
export function repropose(context: ReviewerContext, id: string): Promise<FollowUp> {
  return followUp(context, id, "reproposal", (call, steps) =>
    steps.flatMap((step): (Candidate | LeftOut)[] => {
      const { index, status } = step;
      if (status === "unknown") return [{ index, reason: UNSETTLED }];
      if (status === "succeeded" || status === "excluded") return [];
      const needs = step.dependsOn.filter((other) => steps[other]?.status !== "succeeded");
      return [{ index, item: itemOf(call, step), needs }];
    }),
  );
}

/** An ordinary Plan that puts back the before-values of the Steps that succeeded, last first. */
export function undo(context: ReviewerContext, id: string): Promise<FollowUp> {
  return followUp(context, id, "undo", (call, steps) =>
    steps.toReversed().flatMap((step): (Candidate | LeftOut)[] => {
      const { index, status } = step;
      if (status === "unknown") return [{ index, reason: UNSETTLED }];
      if (status !== "succeeded") return [];
      const inverse = inverseOf(call.run, step);
      return [typeof inverse === "string" ? { index, reason: inverse } : { index, ...inverse, needs: [] }];
    }),
  );
}
