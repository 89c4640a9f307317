import { z } from "zod";
import { loadMember, type Member, type MemberContext } from "@/lib/access/member";
import { loadRun, type Run } from "@/lib/bindings/run";
import { applyRules, closePlan, isOverdue, recordDecision } from "@/lib/plans/lifecycle/transitions";
import { type LockedPlan, loadSteps, lockPlan, type Plan } from "@/lib/plans/plan";
import { type PlanFacts, planFactsOf } from "@/lib/plans/rules/match-rules";
import { type Assessment, areMet, assess, barToVoting, loadApprovers } from "@/lib/plans/rules/requirements";
import { loadRules } from "@/lib/plans/rules/rule";
import { replaceSteps } from "@/lib/plans/step-revisions";
import { findPlanToDecide } from "@/lib/plans/visibility";
import type { StepRow } from "@/lib/platform/database/rows";
import { Verdict } from "@/lib/platform/database/rows";
import { invalidInput, Problem, pointer } from "@/lib/platform/errors";
import { text } from "@/lib/platform/schemas";

export const commentSchema = text(5_000)
  .nullish()
  .transform((comment) => comment?.trim() || undefined);

export const decisionSchema = z
  .strictObject({
    verdict: z.enum(Verdict),
    hash: z.string().describe("The Plan's hash, as it was shown."),
    comment: commentSchema,
    notes: z
      .array(z.strictObject({ index: z.int().min(0), comment: commentSchema }))
      .optional()
      .describe("With a rejection: comments on single Steps, for the agent."),
  })
  .refine(({ verdict, notes = [] }) => verdict === "reject" || notes.length === 0, {
    path: ["notes"],
    error: "Notes go only with a rejection. To comment on the Steps of a Plan that you approve, revise it first.",
  });
type Vote = z.output<typeof decisionSchema>;

/** Refuses unless the Plan is still in review, is as the member saw it, and is one that they may vote on now. */
export async function openForReview(
  locked: LockedPlan,
  run: Run,
  reviewer: Member,
  hash: string,
): Promise<{ steps: StepRow[]; facts: PlanFacts; assessment: Assessment; voter: Member }> {
  const { tx, plan } = locked;
  const steps = await loadSteps(tx, plan.id);
  const facts = planFactsOf(plan, run, steps);
  const assessment = assess(facts, await loadRules(tx), steps);
  const voter = await loadMember(tx, { id: reviewer.id });
  if (!voter) throw new Problem("forbidden", "You are no longer a member of this tenant.");
  const bar = barToVoting(voter, facts, assessment);
  if (bar) throw new Problem("forbidden", bar);
  if (plan.approval !== "awaiting" || isOverdue(locked)) {
    const state = plan.approval === "awaiting" ? "expired" : plan.approval;
    throw new Problem("already_decided", `This Plan is already ${state}. Load it again to see how it stands.`);
  }
  if (plan.hash !== hash) {
    throw new Problem(
      "plan_changed",
      "This Plan is not the one that you saw. Load it again, and review it as it is now.",
    );
  }
  return { steps, facts, assessment, voter };
}

/** A member who has approved may still reject. The audit log keeps both votes. */
async function reject(
  locked: LockedPlan,
  { member, actor }: MemberContext,
  steps: readonly StepRow[],
  vote: Vote,
): Promise<LockedPlan> {
  const { tx, plan } = locked;
  const { notes = [], comment } = vote;
  const message = `Must be the index of a Step, from 0 to ${steps.length - 1}.`;
  const strays = notes.flatMap(({ index }, at) =>
    index < steps.length ? [] : [{ path: pointer("notes", at, "index"), message }],
  );
  if (strays.length > 0) throw invalidInput(strays);
  const comments = new Map(notes.map((note) => [note.index, note.comment]));
  const noted = steps.map((step) =>
    comments.get(step.index) ? { ...step, comment: comments.get(step.index) ?? null } : step,
  );
  await replaceSteps(locked, member.email, steps, noted);
  await tx.decision.deleteMany({ where: { planId: plan.id, revision: plan.revision, memberId: member.id, rule: "" } });
  await recordDecision(locked, { actor, steps }, { memberId: member.id, verdict: "reject", comment });
  return closePlan(locked, "rejected", actor);
}

export async function decide(context: MemberContext, id: string, vote: Vote): Promise<Plan> {
  const { member, actor } = context;
  const run = await loadRun(context, (await findPlanToDecide(context, id)).runId);
  const { plan } = await context.db.transaction(async (tx) => {
    const locked = await lockPlan(tx, id);
    const { voter, ...review } = await openForReview(locked, run, member, vote.hash);
    if (vote.verdict === "reject") return reject(locked, context, review.steps, vote);
    if (review.steps.every(({ status }) => status === "excluded"))
      throw new Problem("invalid_input", "Every Step of this Plan is excluded. Take one in, or reject the Plan.");
    const earlier = await loadApprovers(tx, locked.plan);
    if (earlier.some((approver) => approver.id === member.id)) {
      // The rules may have been eased since, and the Plan would else wait for a vote that nobody can add.
      if (areMet(review.assessment, earlier, review.facts))
        return applyRules(context, locked, { ...review, approvers: earlier, actor });
      throw new Problem(
        "already_decided",
        "You have approved this Plan. It waits for someone else, unless you reject it.",
      );
    }
    await recordDecision(
      locked,
      { ...review, actor },
      { memberId: member.id, verdict: vote.verdict, comment: vote.comment },
    );
    return applyRules(context, locked, { ...review, approvers: [...earlier, voter], actor });
  });
  return plan;
}
