import { type Actor, GATEWAY } from "@/lib/audit/event";
import { recordEvent } from "@/lib/audit/record-event";
import { releaseIntents } from "@/lib/plans/follow-up/intents";
import { wakeUndosBehind } from "@/lib/plans/follow-up/undo-order";
import { aboutPlan, type LockedPlan, type Plan, updatePlan } from "@/lib/plans/plan";
import { type Standing, storeAppliedRules } from "@/lib/plans/rules/applied-rules";
import { spendBudgets } from "@/lib/plans/rules/budget";
import { areMet, requirementsOf, takesStandingApproval } from "@/lib/plans/rules/requirements";
import type { Rule } from "@/lib/plans/rules/rule";
import { encode, type StepError } from "@/lib/plans/stored-step";
import type { PlanStatus, StepRow, StepStatus } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import type { JsonObject } from "@/lib/platform/json";
import type { Platform } from "@/lib/platform/platform";
import { secondsAfter } from "@/lib/platform/time";

export type Counts = Partial<Record<StepStatus, number>>;

export async function countSteps(db: Tables, planId: string): Promise<Counts> {
  const groups = await db.step.groupBy({ by: ["status"], where: { planId }, _count: true });
  return Object.fromEntries(groups.map((group) => [group.status, group._count]));
}

/** `failed` promises that nothing was written, so one unknown Step rules it out. */
export function endStatusOf({ succeeded = 0, unknown = 0, failed = 0, stale = 0, skipped = 0 }: Counts): PlanStatus {
  if (succeeded + unknown === 0) return "failed";
  return unknown + failed + stale + skipped === 0 ? "completed" : "partial";
}

/** Skips Steps that have no mark: all of them, or those named. */
export async function skipSteps({ tx, plan, now }: LockedPlan, detail: string, indexes?: number[]): Promise<void> {
  const error: StepError = { code: "skipped", detail };
  await tx.step.updateMany({
    where: { planId: plan.id, status: "pending", index: indexes && { in: indexes } },
    data: { status: "skipped", holding: null, error: encode(error), endedAt: now },
  });
}

/** Ends the Plan if it has no Step left to run. */
export async function concludePlan(locked: LockedPlan): Promise<LockedPlan> {
  const { tx, plan, now } = locked;
  const counts = await countSteps(tx, plan.id);
  if (counts.pending || counts.running) return locked;
  const status = endStatusOf(counts);
  const wasDropped = plan.approval === "expired" || plan.approval === "cancelled";
  const sent = { planId: plan.id, OR: [{ outcome: null }, { outcome: { not: "never_left" as const } }] };
  const freesKey = wasDropped && status === "failed" && (await tx.attempt.count({ where: sent })) === 0;
  recordEvent(tx, { ...aboutPlan(plan, GATEWAY), type: "plan.ended", outcome: status, data: counts });
  if (plan.origin !== "agent") await releaseIntents(locked);
  if (plan.origin === "undo") await wakeUndosBehind(locked);
  return updatePlan(locked, {
    status,
    endedAt: now,
    dueAt: null,
    leaseToken: null,
    dedupeHash: freesKey ? null : undefined,
  });
}

const WHY_CLOSED = {
  rejected: "The Plan was rejected.",
  expired: "Nobody decided in time.",
  cancelled: "The Plan was cancelled.",
};

/** Ends review, or execution, without a yes. A Step that has been marked still runs to its end. */
export async function closePlan(
  locked: LockedPlan,
  approval: keyof typeof WHY_CLOSED,
  actor: Actor,
): Promise<LockedPlan> {
  const { tx, plan, now } = locked;
  // A rejection has its event already: the decision's.
  const data = plan.replacedById ? { replaced_by: plan.replacedById } : undefined;
  if (approval !== "rejected") recordEvent(tx, { ...aboutPlan(plan, actor), type: `plan.${approval}`, data });
  await skipSteps(locked, plan.replacedById ? "The Plan was replaced." : WHY_CLOSED[approval]);
  return concludePlan(
    await updatePlan(locked, { approval, decidedAt: plan.decidedAt ?? now, dueAt: plan.dueAt ?? now }),
  );
}

export function isOverdue({ plan, now }: LockedPlan): boolean {
  return plan.approval === "awaiting" && plan.expiresAt <= now;
}

export function expireIfOverdue(locked: LockedPlan): Promise<LockedPlan> {
  return isOverdue(locked) ? closePlan(locked, "expired", GATEWAY) : Promise.resolve(locked);
}

type Vote = { memberId: string; verdict: "approve" | "reject"; comment?: string | undefined; rule?: string };

/** What a vote was on: the Plan's hash, and in words its Steps, but for those that were left out. */
function votedOn({ hash }: Plan, steps: readonly StepRow[]): JsonObject {
  const included = steps.filter(({ status }) => status !== "excluded");
  return { hash, steps: included.length, operations: [...new Set(included.map(({ operation }) => operation))] };
}

export async function recordDecision(
  { tx, plan, now }: LockedPlan,
  { actor, steps }: Pick<Review, "actor" | "steps">,
  vote: Vote,
  more: JsonObject = {},
): Promise<void> {
  const { id: planId, revision, hash } = plan;
  await tx.decision.create({ data: { ...vote, planId, revision, hash, createdAt: now } });
  const data = { ...votedOn(plan, steps), ...more };
  recordEvent(tx, { ...aboutPlan(plan, actor), type: "plan.decided", outcome: vote.verdict, data });
}

function decideByRule(locked: LockedPlan, { steps }: Review, rule: Rule, verdict: Vote["verdict"]): Promise<void> {
  const comment =
    verdict === "approve"
      ? `Standing approval by ${rule.author?.email}, in the rule "${rule.name}".`
      : `The rule "${rule.name}" rejects this.`;
  return recordDecision(
    locked,
    { actor: { kind: "rule", name: rule.name }, steps },
    { memberId: rule.authorId, rule: rule.name, verdict, comment },
    { author: rule.author?.email ?? null },
  );
}

type Review = Standing & { steps: readonly StepRow[]; actor: Actor };

/** Budgets are spent by the approval itself. A Plan that they do not cover is assessed again, as one for people. */
async function withBudgetsSpent(before: LockedPlan, review: Review): Promise<[LockedPlan, Review]> {
  const { assessment, approvers, facts } = review;
  const isRejected = assessment.matched.some((rule) => rule.outcome === "reject");
  if (isRejected || !takesStandingApproval(before.plan) || !areMet(assessment, approvers, facts))
    return [before, review];
  const locked = await spendBudgets(before, assessment);
  const requirements = requirementsOf(locked.plan, assessment.matches);
  return [locked, { ...review, assessment: { ...assessment, requirements } }];
}

/** After a proposal, an edit or a vote: rejects or approves the Plan if the rules and the votes now say so. */
export async function applyRules({ config }: Platform, before: LockedPlan, given: Review): Promise<LockedPlan> {
  const [charged, review] = await withBudgetsSpent(before, given);
  const locked = await storeAppliedRules(charged, review);
  const { tx, plan, now } = locked;
  const { matched } = review.assessment;
  const rejecting = matched.find((rule) => rule.outcome === "reject");
  if (rejecting) {
    await decideByRule(locked, review, rejecting, "reject");
    return closePlan(locked, "rejected", review.actor);
  }
  // An Undo may begin with every Step excluded. No rule applies to it then, and that is no approval.
  const isEmpty = review.steps.every(({ status }) => status === "excluded");
  if (isEmpty || !areMet(review.assessment, review.approvers, review.facts)) {
    await tx.enqueue("expire", (plan.expiresAt.getTime() - now.getTime()) / 1000);
    return locked;
  }

  const standing = takesStandingApproval(plan) ? matched.filter((rule) => rule.outcome === "approve") : [];
  for (const rule of standing) await decideByRule(locked, review, rule, "approve");
  const actor: Actor =
    review.approvers.length === 0 && standing[0] ? { kind: "rule", name: standing[0].name } : review.actor;
  recordEvent(tx, { ...aboutPlan(plan, actor), type: "plan.approved", data: votedOn(plan, review.steps) });
  await tx.enqueue("execute");
  const nextConnectionId = review.steps.find(({ status }) => status === "pending")?.connectionId;
  const deadline = secondsAfter(now, config.limits.execution_seconds);
  return updatePlan(locked, { approval: "approved", decidedAt: now, dueAt: now, deadline, nextConnectionId });
}
