import { z } from "zod";
import { AppReader } from "@/lib/calls/app-reader";
import { resolveOperation } from "@/lib/calls/resolve";
import type { Plan } from "@/lib/plans/plan";
import { asCallerOf, findDecidablePlan, type ReviewerContext } from "@/lib/plans/review/as-caller";
import { amendStep, stepAt } from "@/lib/plans/review/settle";
import { requireSameContext, resourceOfStep } from "@/lib/plans/step";
import { type Attempt, stored } from "@/lib/plans/stored-step";
import type { StepRow } from "@/lib/platform/database/rows";
import { Problem } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
import { boundResult } from "./bound-result";
import { type PreparedStep, prepareStep } from "./prepare-step";
import {
  changesOutsideDiff,
  mismatchesOf,
  type ReadResult,
  readAccepted,
  readPending,
  readRecord,
  readTraces,
  showsApplied,
  succeeded,
} from "./read-back";
import { wasRestored } from "./restored";
import { columnsOf } from "./save-outcome";
import { findAccepted, findFirstWrite, loadAttempts } from "./step-context";

export const findingSchema = z.object({
  resolved: z
    .boolean()
    .describe("Whether the Step is now known to have been applied as approved, or at least applied."),
  detail: z.string(),
});
export type Finding = z.output<typeof findingSchema>;

async function prepareAsCaller(context: ReviewerContext, plan: Plan, step: StepRow): Promise<PreparedStep> {
  const call = await asCallerOf(context, plan);
  const { name, key } = resourceOfStep(call.run, step);
  const bound = resolveOperation(call, name, key);
  const content = stored.content(step);
  requireSameContext(bound.binding, call.caller, content);
  const reader = new AppReader(call, bound.binding, call.caller);
  return prepareStep({ db: context.db, step }, content, { ...bound, reader, ruleReads: [] });
}

const CANNOT_TELL = "The Contract gives no way to tell whether this was applied. Look in the App, then settle it.";

function notShown(prepared: PreparedStep): string {
  const what = prepared.operation.probe
    ? "No record carries this Step's marker."
    : "The record does not show this Step as applied.";
  return `${what} If the App's own history agrees, settle it as not applied.`;
}

/** The record just before the Step was sent. After a restore there may be no attempt. */
function recordBefore(attempts: readonly Attempt[]): JsonObject | undefined {
  return findFirstWrite(attempts)?.before;
}

async function checkUnknown(
  context: ReviewerContext,
  step: StepRow,
  prepared: PreparedStep,
  outline: readonly StepRow[],
): Promise<Finding> {
  const attempts = await loadAttempts(context.db, step);
  const before = recordBefore(attempts) ?? stored.record(step) ?? {};
  if (attempts.length > 0 && attempts.every(({ outcome }) => outcome === "not_sent") && !wasRestored(step)) {
    return { resolved: false, detail: "The worker has since reported that nothing left. Settle it as not applied." };
  }
  const evidence = findAccepted(attempts)?.evidence ?? null;
  const queued = attempts.findLast(({ outcome }) => outcome === "pending")?.evidence;
  const look = (): Promise<ReadResult> => (queued ? readPending(prepared, queued) : readTraces(prepared));
  const read = await (evidence ? readAccepted(prepared, evidence) : look());
  if (!evidence && read.kind === "error") throw read.problem;
  const canTell =
    read.kind !== "unreadable" && (queued !== undefined || prepared.operation.effect !== "non-idempotent");
  const isFound = canTell && showsApplied(prepared, before, read);
  if (!evidence && !isFound) return { resolved: false, detail: canTell ? notShown(prepared) : CANNOT_TELL };

  const ending = succeeded(prepared, before, evidence, read);
  // The record of the proposal is too old to tell what changed with this Step.
  const mismatches = ending.mismatches?.filter(({ outside_diff }) => !outside_diff || attempts.length > 0);
  const result = await boundResult({ ...context, step, outline }, prepared, ending.result);
  await amendStep(context, step, columnsOf(step, { ...ending, mismatches, result }), {
    type: "step.checked",
    outcome: "succeeded",
  });
  const how = evidence ? "The App's answer came late, and it says yes." : "The App shows this Step as applied.";
  const rest = mismatches?.length ? " Its record also differs from the diff, so it stays on the list." : "";
  return { resolved: true, detail: `${how} The Step has succeeded.${rest}` };
}

/** Some Apps show a write only after a while. What was first read stays on the Step until it is all as approved. */
async function checkMismatched(context: ReviewerContext, step: StepRow, prepared: PreparedStep): Promise<Finding> {
  const read = await readRecord(prepared, step.recordId);
  if (read.kind === "error") throw read.problem;
  if (read.kind === "unreadable" || mismatchesOf(prepared, read)?.length !== 0) {
    return { resolved: false, detail: "The record still differs from what was approved." };
  }
  // Only what was reported counts. Any other field may have been edited since, by anyone.
  const reported = (stored.mismatches(step) ?? []).map(({ field }) => field);
  const before = recordBefore(await loadAttempts(context.db, step)) ?? {};
  const outside = changesOutsideDiff(prepared, before, read)
    .map(({ field }) => field)
    .filter((field) => reported.includes(field));
  if (outside.length > 0) {
    const detail = `The record holds what was approved, but what changed outside the diff is not as it was: ${outside.join(", ")}.`;
    return { resolved: false, detail };
  }
  await amendStep(
    context,
    step,
    { mismatches: "[]", attention: false, takenUpBy: null },
    { type: "step.checked", outcome: "matches" },
  );
  return { resolved: true, detail: "The record now holds what was approved." };
}

/** Looks at the App again for an unknown or mismatched Step, as its caller. It only reads. */
export async function checkAgain(context: ReviewerContext, planId: string, index: number): Promise<Finding> {
  const { plan, steps } = await findDecidablePlan(context, planId);
  const step = stepAt(steps, index);
  if (!step.attention || step.status === "stale") {
    throw new Problem(
      "already_decided",
      "Only an unknown or mismatched Step can be checked again. Load it to see how it stands.",
    );
  }
  if (step.erasedAt)
    throw new Problem(
      "unsupported_operation",
      "This Step's values have been erased, so there is nothing to compare. Dismiss it.",
    );
  const prepared = await prepareAsCaller(context, plan, step);
  return step.status === "unknown"
    ? checkUnknown(context, step, prepared, steps)
    : checkMismatched(context, step, prepared);
}
