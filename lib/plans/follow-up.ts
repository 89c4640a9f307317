import type { CallContext } from "@/lib/calls/context";
import { textOf } from "@/lib/contract/values";
import type { PlanOrigin, StepRow } from "@/lib/platform/database/rows";
import { Problem } from "@/lib/platform/errors";
import type { Json } from "@/lib/platform/json";
import { asCallerOf, findDecidablePlan, itemOf, type ReviewerContext } from "./as-caller";
import { inverseOf } from "./inverse";
import type { Item, StepRef } from "./item";
import type { Plan } from "./plan";
import { inBatch, verifyItems } from "./prepare";
import { propose } from "./propose";
import { decode } from "./step";
import { isStepRef, replaceRefs, valueOfRef } from "./step-refs";

export type LeftOut = { index: number; reason: string };
export type FollowUp = { plan: Plan; leftOut: LeftOut[] };

const UNSETTLED = "It may or may not have been applied. Settle it first.";

/** An item of the new Plan, whose references and `after` still use the old Plan's indexes. */
type Candidate = { index: number; item: Item; needs: number[] };

/** Points an item at the new Plan's indexes, and puts in the results of Steps that have already run. */
function renumber(item: Item, kept: readonly Candidate[], steps: readonly StepRow[], live: boolean): Item {
  const positionOf = (index: number): number => (live ? kept.findIndex((other) => other.index === index) : -1);
  const valueFor = (ref: StepRef): Json => {
    if (positionOf(ref.$step) >= 0) return { ...ref, $step: positionOf(ref.$step) };
    const source = steps[ref.$step];
    return (ref.path === "" ? undefined : valueOfRef(ref, decode(source?.result ?? null))) ?? source?.recordId ?? null;
  };
  const address = (value: string | StepRef): string | StepRef => {
    const known = isStepRef(value) ? valueFor(value) : value;
    return isStepRef(known) ? known : (textOf(known) ?? "");
  };
  return {
    ...item,
    id: item.id === undefined ? undefined : address(item.id),
    parent: Object.fromEntries(Object.entries(item.parent ?? {}).map(([name, value]) => [name, address(value)])),
    input: replaceRefs(item.input ?? {}, valueFor),
    after: (item.after ?? []).map(positionOf).filter((position) => position >= 0),
  };
}

/** Proposes what can still be proposed, and says why the rest cannot. */
async function followUp(
  context: ReviewerContext,
  id: string,
  origin: Exclude<PlanOrigin, "agent">,
  pick: (call: CallContext, steps: StepRow[]) => (Candidate | LeftOut)[],
): Promise<FollowUp> {
  const { plan: source, steps } = await findDecidablePlan(context, id);
  if (!source.endedAt) throw new Problem("unavailable", "This Plan has not ended. Wait for it, or cancel it first.");
  const call = await asCallerOf(context, source);
  const picked = pick(call, steps);
  const leftOut = picked.filter((each) => "reason" in each);
  const itemsOf = (list: Candidate[]): Item[] =>
    list.map(({ item }) => renumber(item, list, steps, origin === "reproposal"));

  const candidates = picked.filter((each) => "item" in each);
  const verdicts = await verifyItems(call, itemsOf(candidates));
  const kept: Candidate[] = [];
  for (const [at, candidate] of candidates.entries()) {
    const { code, issues = [] } = verdicts[at] ?? {};
    const fault = issues[0]?.message;
    if (code === "app_error" || code === "app_timeout") throw new Problem(code, fault ?? "");
    const missing = candidate.needs.find((index) => !kept.some((other) => other.index === index));
    const reason = missing === undefined ? fault : `It depends on Step ${missing + 1}, which cannot be proposed again.`;
    if (reason) leftOut.push({ index: candidate.index, reason });
    else kept.push(candidate);
  }
  if (kept.length === 0) {
    const issues = leftOut.map(({ index, reason }) => ({ path: `/steps/${index}`, message: reason }));
    const what = origin === "undo" ? "undone" : "proposed again";
    throw new Problem(
      "unsupported_operation",
      `No Step of this Plan can be ${what}. ${leftOut[0]?.reason ?? ""}`.trim(),
      { issues },
    );
  }
  const reason = origin === "undo" ? undefined : (source.reason ?? undefined);
  const proposal = {
    items: itemsOf(kept),
    locate: inBatch,
    onError: source.onError,
    reason,
    source: { origin, sourcePlanId: id },
  };
  const { plan } = await propose(call, proposal);
  // The new Plan deals with these Steps, so they wait for nobody any more.
  const carried = { planId: id, index: { in: kept.map(({ index }) => index) }, attention: true };
  await context.db.step.updateMany({ where: carried, data: { attention: false } });
  return { plan, leftOut: leftOut.sort((a, b) => a.index - b.index) };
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
      const item = inverseOf(call.run, step);
      return [typeof item === "string" ? { index, reason: item } : { index, item, needs: [] }];
    }),
  );
}
