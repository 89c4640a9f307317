import { isDeepStrictEqual } from "node:util";
import type { StepRow } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { type LockedPlan, loadSteps } from "./plan";

/** A reviewer's mark leaves the rest of a Step as it is. */
function isOnlyMarked(old: StepRow, step: StepRow): boolean {
  return isDeepStrictEqual(step, { ...old, status: step.status, comment: step.comment });
}

/** The only way to change a Step in review. What it replaces is kept under the Plan's present revision. */
export async function replaceSteps(
  { tx, plan, now }: LockedPlan,
  editor: string,
  old: readonly StepRow[],
  steps: readonly StepRow[],
): Promise<void> {
  const planId = plan.id;
  const changed = old.flatMap((was, at) => {
    const step = steps[at] ?? was;
    return step === was ? [] : [{ was, step, isMark: isOnlyMarked(was, step) }];
  });
  const replaced = { planId, revision: plan.revision, replacedBy: editor, replacedAt: now };
  await tx.stepRevision.createMany({
    data: changed.map(({ was, isMark }) => {
      const { index, status, comment, edited, dependsOn, content, record, baseline, names } = was;
      const draft = isMark ? {} : { content, record, baseline, names };
      return { ...replaced, stepIndex: index, status, comment, edited, dependsOn, ...draft };
    }),
  });

  // Marks that are alike take one statement: a reviewer may leave out hundreds.
  const marks = new Map<string, { data: Pick<StepRow, "status" | "comment">; indexes: number[] }>();
  for (const { step, isMark } of changed) {
    const { tenantId: _, planId: __, index, ...data } = step;
    if (isMark) {
      const mark = { status: step.status, comment: step.comment };
      const alike = marks.get(JSON.stringify(mark)) ?? { data: mark, indexes: [] };
      alike.indexes.push(index);
      marks.set(JSON.stringify(mark), alike);
    } else await tx.step.updateMany({ where: { planId, index }, data });
  }
  for (const { data, indexes } of marks.values())
    await tx.step.updateMany({ where: { planId, index: { in: indexes } }, data });
}

/** A Plan's Steps with the input, diff and marks that they had at one of its revisions. The first is the proposal. */
export async function loadStepsAt(db: Tables, planId: string, revision: number): Promise<StepRow[]> {
  const steps = await loadSteps(db, planId);
  const where = { planId, revision: { gte: revision } };
  for (const kept of await db.stepRevision.findMany({ where, orderBy: { revision: "desc" } })) {
    const { stepIndex, status, comment, edited, dependsOn, content, record, baseline, names } = kept;
    const drafted = content !== null && baseline !== null && { content, record, baseline, names };
    const step = steps[stepIndex];
    if (step) steps[stepIndex] = { ...step, status, comment, edited, dependsOn, ...drafted };
  }
  return steps;
}
