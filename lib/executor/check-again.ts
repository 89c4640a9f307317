import { z } from "zod";
import { AppReader } from "@/lib/calls/app-reader";
import { resolveOperation } from "@/lib/calls/resolve";
import type { Plan } from "@/lib/plans/plan";
import { asCallerOf, findDecidablePlan, type ReviewerContext } from "@/lib/plans/review/as-caller";
import { amendStep, stepAt } from "@/lib/plans/review/settle";
import { contentOf, resourceOfStep } from "@/lib/plans/step";
import type { StepRow } from "@/lib/platform/database/rows";
import { Problem } from "@/lib/platform/errors";
import { afterAcceptance, lookAtResult } from "./after-acceptance";
import { requireSameContext } from "./clearance";
import { lookAtRecord, lookForTraces, probeOf, type Sight } from "./look";
import { mismatchesOf, showsApplied, succeeded } from "./read-back";
import { columnsOf } from "./record-move";
import { wasRestored } from "./restored";
import { acceptedOf, ambiguousOf, evidenceIn } from "./turn";
import { type Work, workOf } from "./work";

export const findingSchema = z.object({
  resolved: z
    .boolean()
    .describe("Whether the Step is now known to have been applied as approved, or at least applied."),
  detail: z.string(),
});
export type Finding = z.output<typeof findingSchema>;

async function workAsCaller(context: ReviewerContext, plan: Plan, step: StepRow): Promise<Work> {
  const call = await asCallerOf(context, plan);
  const { name, key } = resourceOfStep(call.run, step);
  const bound = resolveOperation(call, name, key);
  const content = contentOf(step);
  requireSameContext(bound.binding, call.caller, content);
  const reader = new AppReader(call, bound.binding, call.caller);
  return workOf({ ...context, plan, step }, content, { ...bound, reader, ruleReads: [] });
}

function whyStillUnknown(work: Work, sight: Sight): string {
  if (sight.kind === "blind" || work.operation.effect === "non-idempotent") {
    return "The Contract gives no way to tell whether this was applied. Look in the App, then settle it.";
  }
  const what = probeOf(work)
    ? "No record carries this Step's marker."
    : "The record does not show this Step as applied.";
  return `${what} If the App's own history agrees, settle it as not applied.`;
}

async function checkUnknown(context: ReviewerContext, step: StepRow, work: Work): Promise<Finding> {
  const where = { planId: step.planId, stepIndex: step.index };
  const attempts = await context.db.attempt.findMany({ where, orderBy: { number: "asc" } });
  // After a restore there may be no attempt.
  const before = ambiguousOf(attempts)[0] ?? attempts.at(-1) ?? { before: step.record };
  if (attempts.length > 0 && attempts.every(({ outcome }) => outcome === "never_left") && !wasRestored(step)) {
    return { resolved: false, detail: "The worker has since reported that nothing left. Settle it as not applied." };
  }
  const accepted = acceptedOf(attempts);
  const evidence = accepted && evidenceIn(accepted);
  const sight = await (evidence ? lookAtResult(work, evidence) : lookForTraces(work));
  if (!evidence && sight.kind === "error") throw sight.problem;
  const isFound = work.operation.effect !== "non-idempotent" && showsApplied(work, before, sight);
  if (!evidence && !isFound) return { resolved: false, detail: whyStillUnknown(work, sight) };

  const ending = evidence ? afterAcceptance(work, before, evidence, sight) : succeeded(work, before, {}, sight);
  await amendStep(context, step, columnsOf(step, ending), { type: "step.checked", outcome: "succeeded" });
  const how = evidence ? "The App's answer came late, and it says yes." : "The App shows this Step as applied.";
  return { resolved: true, detail: `${how} The Step has succeeded.` };
}

/** Some Apps show a write only after a while. What was first read stays on the Step until it is all as approved. */
async function checkMismatched(context: ReviewerContext, step: StepRow, work: Work): Promise<Finding> {
  const sight = await lookAtRecord(work, { ...work.target, id: step.recordId });
  if (sight.kind === "error") throw sight.problem;
  if (sight.kind === "blind" || mismatchesOf(work, sight)?.length !== 0) {
    return { resolved: false, detail: "The record still differs from what was approved." };
  }
  await amendStep(context, step, { mismatches: "[]", attention: false }, { type: "step.checked", outcome: "matches" });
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
  const check = step.status === "unknown" ? checkUnknown : checkMismatched;
  return check(context, step, await workAsCaller(context, plan, step));
}
