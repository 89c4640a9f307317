import { z } from "zod";
import { loadWritesAhead } from "@/lib/plans/follow-up/undo-order";
import type { Plan } from "@/lib/plans/plan";
import { checkItems, draftSteps } from "@/lib/plans/propose/prepare";
import { requireSameContext, resourceOfStep } from "@/lib/plans/step";
import { isStepRef } from "@/lib/plans/step-refs";
import { stored } from "@/lib/plans/stored-step";
import type { StepRow } from "@/lib/platform/database/rows";
import { invalidInput, pointer } from "@/lib/platform/errors";
import { jsonObjectSchema } from "@/lib/platform/schemas";
import { asCallerOf, itemOf, needToEdit, type ReviewerContext } from "./as-caller";
import { commentSchema } from "./decide";

export const editSchema = z.strictObject({
  index: z.int().min(0),
  excluded: z.boolean().optional(),
  input: jsonObjectSchema.optional().describe("Replaces the old input."),
  comment: commentSchema,
});
type Edit = z.output<typeof editSchema>;

function recordOf(step: StepRow): string {
  const { id } = stored.content(step);
  if (isStepRef(id)) return `step ${id.$step}`;
  return step.recordKey ? `${step.connectionId} ${step.recordKey}` : `step ${step.index}`;
}

/** Drafts the edited Steps anew, with the others on their records. All else keeps the before-values that were seen. */
export async function withNewInputs(
  context: ReviewerContext,
  plan: Plan,
  steps: StepRow[],
  edits: readonly Edit[],
): Promise<StepRow[]> {
  const inputs = new Map(edits.flatMap(({ index, input }) => (input ? [[index, input]] : [])));
  if (inputs.size === 0) return steps;
  const call = await asCallerOf(context, plan, needToEdit(plan));
  const locate = (index: number): string =>
    pointer(
      "steps",
      Math.max(
        0,
        edits.findIndex((edit) => edit.index === index),
      ),
    );
  const items = steps.map((step) => ({
    ...itemOf(call, step),
    ...(inputs.has(step.index) && { input: inputs.get(step.index) }),
  }));
  const records = new Set(steps.filter((step) => inputs.has(step.index)).map(recordOf));
  const touched = steps.map((step) => records.has(recordOf(step)));
  // Drafted again, a Step would take on the caller's present attributes, which no diff shows.
  for (const step of steps.filter(({ index }) => touched[index]))
    requireSameContext(resourceOfStep(call.run, step).binding, call.caller, stored.content(step));
  const drafts = await draftSteps(call, plan.id, checkItems(call, items, locate), locate, {
    wanted: (index) => touched[index] === true,
    ahead: await loadWritesAhead(context.db, plan, steps),
  });
  const byIndex = new Map(drafts.map((draft) => [draft.index, draft]));
  return steps.map((step) => {
    const draft = byIndex.get(step.index);
    if (!draft) return step;
    const dependsOn = [...new Set([...step.dependsOn, ...draft.dependsOn])];
    return { ...step, ...draft, dependsOn, edited: step.edited || inputs.has(step.index) };
  });
}

export function withExclusions(steps: readonly StepRow[], edits: readonly Edit[]): StepRow[] {
  const byIndex = new Map(edits.map((edit) => [edit.index, edit]));
  const excluded = new Set<number>();
  const result = steps.map((step): StepRow => {
    const edit = byIndex.get(step.index);
    const isOut = (edit?.excluded ?? step.status === "excluded") || step.dependsOn.some((index) => excluded.has(index));
    if (isOut) excluded.add(step.index);
    const status = isOut ? "excluded" : "pending";
    // Why it was left out would only mislead the agent once it is back in.
    const comment = edit?.comment ?? (step.status === "excluded" && !isOut ? null : step.comment);
    return status === step.status && comment === step.comment ? step : { ...step, status, comment };
  });
  // An Undo may have begun like that.
  if (excluded.size < steps.length || steps.every(({ status }) => status === "excluded")) return result;
  throw invalidInput([{ path: "/steps", message: "That would exclude every Step. Reject the Plan instead." }]);
}
