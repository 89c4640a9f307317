import { z } from "zod";
import { recordEvent } from "@/lib/audit/record-event";
import { loadRun } from "@/lib/bindings/run";
import type { StepRow } from "@/lib/platform/database/rows";
import { invalidInput, pointer } from "@/lib/platform/errors";
import { jsonObjectSchema } from "@/lib/platform/schemas";
import { asCallerOf, findDecidablePlan, itemOf, type ReviewerContext } from "./as-caller";
import { commentSchema, openForReview } from "./decide";
import { aboutPlan, lockPlan, type Plan, planHash, updatePlan } from "./plan";
import { checkItems, draftSteps } from "./prepare";
import { assess } from "./requirements";
import { loadRules } from "./rule";
import { docketOf } from "./rulings";
import { contentOf } from "./step";
import { isStepRef } from "./step-refs";
import { applyRules } from "./transitions";

const editSchema = z.strictObject({
  index: z.int().min(0),
  excluded: z.boolean().optional(),
  input: jsonObjectSchema.optional().describe("Replaces the old input."),
  comment: commentSchema,
});
type Edit = z.output<typeof editSchema>;

export const revisionSchema = z.strictObject({ hash: z.string(), steps: z.array(editSchema).min(1) });

function recordOf(step: StepRow): string {
  const { id } = contentOf(step);
  if (isStepRef(id)) return `step ${id.$step}`;
  return step.recordKey ? `${step.connectionId} ${step.recordKey}` : `step ${step.index}`;
}

/** Drafts the edited Steps anew, with the others on their records. All else keeps the before-values that were seen. */
async function withNewInputs(
  context: ReviewerContext,
  plan: Plan,
  steps: StepRow[],
  edits: readonly Edit[],
): Promise<StepRow[]> {
  const inputs = new Map(edits.flatMap(({ index, input }) => (input ? [[index, input]] : [])));
  if (inputs.size === 0) return steps;
  const call = await asCallerOf(context, plan);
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
  const drafts = await draftSteps(
    call,
    plan.id,
    checkItems(call, items, locate),
    locate,
    (index) => touched[index] === true,
  );
  const byIndex = new Map(drafts.map((draft) => [draft.index, draft]));
  return steps.map((step) => {
    const draft = byIndex.get(step.index);
    if (!draft) return step;
    const dependsOn = [...new Set([...step.dependsOn, ...draft.dependsOn])];
    return { ...step, ...draft, dependsOn, edited: step.edited || inputs.has(step.index) };
  });
}

function withExclusions(steps: readonly StepRow[], edits: readonly Edit[]): StepRow[] {
  const byIndex = new Map(edits.map((edit) => [edit.index, edit]));
  const excluded = new Set<number>();
  const result = steps.map((step): StepRow => {
    const edit = byIndex.get(step.index);
    const isOut = (edit?.excluded ?? step.status === "excluded") || step.dependsOn.some((index) => excluded.has(index));
    if (isOut) excluded.add(step.index);
    const status = isOut ? "excluded" : "pending";
    const comment = edit?.comment ?? step.comment;
    return status === step.status && comment === step.comment ? step : { ...step, status, comment };
  });
  if (excluded.size < steps.length) return result;
  throw invalidInput([{ path: "/steps", message: "That would exclude every Step. Reject the Plan instead." }]);
}

/** Excludes, edits or comments on Steps. The Plan gets a new hash, and earlier votes stop counting. */
export async function revise(
  context: ReviewerContext,
  id: string,
  { hash, steps: edits }: z.output<typeof revisionSchema>,
): Promise<Plan> {
  const { db, member, actor } = context;
  const { plan, steps: old } = await findDecidablePlan(context, id);
  const run = await loadRun(context, plan.runId);
  // Once before the App is read, so that an old hash is told as such, and once more under the lock that counts.
  await db.transaction(async (tx) => openForReview(await lockPlan(tx, id), run, member, hash));
  const message = `Must name each Step at most once, by an index from 0 to ${old.length - 1}.`;
  const seen = new Set<number>();
  const strays = edits.flatMap(({ index }, at) =>
    index >= old.length || seen.size === seen.add(index).size ? [{ path: pointer("steps", at, "index"), message }] : [],
  );
  if (strays.length > 0) throw invalidInput(strays);
  const steps = withExclusions(await withNewInputs(context, plan, old, edits), edits);

  return db.transaction(async (tx) => {
    const before = await lockPlan(tx, id);
    // `old` belongs to the hash that was read with it.
    await openForReview(before, run, member, hash === plan.hash ? hash : "");
    for (const { tenantId: _, planId, index, ...data } of steps.filter((step, at) => step !== old[at])) {
      await tx.step.updateMany({ where: { planId, index }, data });
    }
    const revision = plan.revision + 1;
    const locked = await updatePlan(before, { revision, hash: planHash({ ...plan, revision }, run, steps) });
    const indexesOf = (test: (step: StepRow) => boolean): number[] => steps.filter(test).map((step) => step.index);
    const data = {
      hash: locked.plan.hash,
      excluded: indexesOf((s) => s.status === "excluded"),
      edited: indexesOf((s) => s.edited),
    };
    recordEvent(tx, { ...aboutPlan(plan, actor), type: "plan.revised", data });
    const docket = docketOf(locked.plan, run, steps);
    const assessment = assess(docket, await loadRules(tx), steps);
    return (await applyRules(context, locked, { docket, assessment, approvers: [], actor })).plan;
  });
}
