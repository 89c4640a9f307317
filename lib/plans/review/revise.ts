import { z } from "zod";
import { recordEvent } from "@/lib/audit/record-event";
import { loadRun } from "@/lib/bindings/run";
import { aboutPlan, lockPlan, type Plan, planHash, updatePlan } from "@/lib/plans/plan";
import { storeAppliedRules } from "@/lib/plans/rules/applied-rules";
import { planFactsOf } from "@/lib/plans/rules/match-rules";
import { type Assessment, assess } from "@/lib/plans/rules/requirements";
import { loadRules } from "@/lib/plans/rules/rule";
import { replaceSteps } from "@/lib/plans/step-revisions";
import type { StepRow } from "@/lib/platform/database/rows";
import { invalidInput, pointer } from "@/lib/platform/errors";
import { secondsAfter } from "@/lib/platform/time";
import { findDecidablePlan, type ReviewerContext } from "./as-caller";
import { openForReview } from "./decide";
import { editSchema, withExclusions, withNewInputs } from "./revise-steps";

export const revisionSchema = z.strictObject({ hash: z.string(), steps: z.array(editSchema).min(1) });

/** Steps that a rule rejected before this edit may be mended one at a time. */
function refuseRejected(old: Assessment, { matches }: Assessment, edits: z.output<typeof editSchema>[]): void {
  const issues = [...matches].flatMap(([index, { rule }]) => {
    const at = edits.findIndex((edit) => edit.index === index);
    const isUntouched = !edits[at]?.input && old.matches.get(index)?.rule?.outcome === "reject";
    if (rule?.outcome !== "reject" || isUntouched) return [];
    const message = `The rule "${rule.name}" would then reject Step ${index + 1}. The Plan is still open as it was.`;
    return [{ path: at < 0 ? "/steps" : pointer("steps", at), message }];
  });
  if (issues.length > 0) throw invalidInput(issues);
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
    const earlier = await openForReview(before, run, member, hash === plan.hash ? hash : "");
    await replaceSteps(before, member.email, old, steps);
    const revision = plan.revision + 1;
    const facts = planFactsOf({ ...before.plan, revision }, run, steps);
    const assessment = assess(facts, await loadRules(tx), steps);
    refuseRejected(earlier.assessment, assessment, edits);
    // An edit may bring the Plan under a rule that gives less time, and never gains it any.
    const ends = assessment.matched.flatMap(({ expires_after_seconds: seconds }) =>
      seconds ? secondsAfter(before.now, seconds) : [],
    );
    const expiresAt = new Date(Math.min(...[plan.expiresAt, ...ends].map(Number)));
    const locked = await updatePlan(before, { revision, expiresAt, hash: planHash(facts.plan, run, steps) });
    const indexesOf = (test: (step: StepRow) => boolean): number[] => steps.filter(test).map((step) => step.index);
    const data = {
      hash: locked.plan.hash,
      excluded: indexesOf((s) => s.status === "excluded"),
      edited: indexesOf((s) => s.edited),
    };
    recordEvent(tx, { ...aboutPlan(plan, actor), type: "plan.revised", data });
    await tx.enqueue("expire", (expiresAt.getTime() - before.now.getTime()) / 1000);
    // An edit decides nothing: it takes a vote to approve the Plan, or to have a rule reject it.
    return (await storeAppliedRules(locked, { facts, assessment, approvers: [] })).plan;
  });
}
