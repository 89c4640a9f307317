import { z } from "zod";
import { loadRun } from "@/lib/bindings/run";
import { changedSince } from "@/lib/plans/follow-up/changed-since";
import { claiming, intentOf } from "@/lib/plans/follow-up/intents";
import { type LeftOut, leftOutOf } from "@/lib/plans/follow-up/left-out";
import { outlineUndo } from "@/lib/plans/follow-up/undo";
import { loadStepsWithoutResults, type Plan } from "@/lib/plans/plan";
import { asCallerOf, type ReviewerContext } from "@/lib/plans/review/as-caller";
import { resourceOfStep } from "@/lib/plans/step";
import { barToDeciding } from "@/lib/plans/visibility";
import type { StepRow } from "@/lib/platform/database/rows";
import { Problem } from "@/lib/platform/errors";
import { describeLeftOut } from "./follow-up";
import { reviewSchema } from "./schemas";

const EXCLUDED = "It is left out of the Undo.";
const SPARED = "Its record has changed since, so the Undo leaves it out.";

export const undoStateSchema = z.object({
  undone: z.int().describe("How many of its Steps have been taken back."),
  undoable: z.int().describe("How many a new Undo would try. The App is not asked until that is made."),
  not_undone: reviewSchema.shape.left_out.describe("What stays as it was written, and why."),
  why_not: z.string().nullable().describe("Why you can undo none of it now."),
});
type UndoState = z.output<typeof undoStateSchema>;

/** Those of these Steps that an Undo could not propose, or leaves out. */
async function declinedBy(context: ReviewerContext, undo: Plan, steps: readonly StepRow[]): Promise<LeftOut[]> {
  const run = await loadRun(context, undo.runId);
  const excluded = await context.db.step.findMany({ where: { planId: undo.id, status: "excluded" } });
  const reasons = new Map(
    excluded.map((step) => [
      step.intent,
      changedSince(resourceOfStep(run, step).resource, step).length > 0 ? SPARED : EXCLUDED,
    ]),
  );
  const refused = new Map(leftOutOf(undo).flatMap(({ index, field, reason }) => (field ? [] : [[index, reason]])));
  return steps.flatMap((step) => {
    const reason = reasons.get(intentOf("undo", step)) ?? refused.get(step.index);
    return reason ? { index: step.index, reason } : [];
  });
}

/** What the newest Undo has decided to leave is not offered again. A Step that it tried in vain is. */
export async function undoStateOf(context: ReviewerContext, plan: Plan, undo: Plan | undefined): Promise<UndoState> {
  const { db, member } = context;
  const steps = await loadStepsWithoutResults(db, plan.id);
  const intentFor = (step: StepRow): string => intentOf("undo", step);
  const select = { intent: true, status: true };
  const claims = await db.step.findMany({ where: claiming(steps.map(intentFor)), select });
  const undone = claims.filter(({ status }) => status === "succeeded").length;
  const barred = (why_not: string): UndoState => ({ undone, undoable: 0, not_undone: [], why_not });

  const bar = barToDeciding(member, plan);
  if (bar) return barred(bar);
  if (!plan.endedAt) return barred("It has not ended yet.");
  const call = await asCallerOf(context, plan, "nothing").catch((error: unknown) => {
    if (error instanceof Problem) return error;
    throw error;
  });
  if (call instanceof Problem) return barred(call.message);

  const { candidates, leftOut } = outlineUndo(call, steps);
  const isTaken = new Set(claims.filter(({ status }) => status !== "excluded").map(({ intent }) => intent));
  const open = candidates.filter(({ step }) => !isTaken.has(intentFor(step)));
  const known = [...leftOut, ...candidates.flatMap(({ unrestored }) => unrestored)];
  const declined = undo
    ? await declinedBy(
        context,
        undo,
        open.map(({ step }) => step),
      )
    : [];
  const notUndone = [...known, ...declined].sort((a, b) => a.index - b.index);
  return {
    undone,
    undoable: open.length - declined.length,
    not_undone: await describeLeftOut(context, plan, call.run, notUndone),
    why_not: null,
  };
}
