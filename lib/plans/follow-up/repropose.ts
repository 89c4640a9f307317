import { itemOf, type ReviewerContext } from "@/lib/plans/review/as-caller";
import { Problem } from "@/lib/platform/errors";
import { ERASED, type FollowUp, followUp, openSource, UNSETTLED } from "./follow-up";

/** A new Plan of the Steps that are known to have written nothing, read afresh. */
export async function repropose(context: ReviewerContext, id: string): Promise<FollowUp> {
  const source = await openSource(context, id, "reproposal");
  const { plan, steps, call } = source;
  if (plan.replacedById)
    throw new Problem("unsupported_operation", "Its agent replaced this Plan. Review the new one instead.");
  const unwritten = steps.filter(({ status }) => status === "failed" || status === "stale" || status === "skipped");
  const candidates = unwritten
    .filter(({ erasedAt }) => !erasedAt)
    .map((step) => {
      const needs = step.dependsOn.filter((other) => steps[other]?.status !== "succeeded");
      return { step, item: itemOf(call, step), needs, unrestored: [] };
    });
  const leftOut = [
    ...steps.filter(({ status }) => status === "unknown").map(({ index }) => ({ index, reason: UNSETTLED })),
    ...unwritten.filter(({ erasedAt }) => erasedAt).map(({ index }) => ({ index, reason: ERASED })),
  ];
  const { onError } = plan;
  return followUp(source, { origin: "reproposal", candidates, leftOut, onError, afterPlanIds: [], excused: [] });
}
