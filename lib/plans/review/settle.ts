import { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import type { AuditEvent } from "@/lib/audit/event";
import { recount } from "@/lib/audit/overview";
import { recordEvent } from "@/lib/audit/record-event";
import { countSteps, endStatusOf } from "@/lib/plans/lifecycle/transitions";
import { aboutPlan, lockPlan, type Plan, updatePlan } from "@/lib/plans/plan";
import { encode, type StepError } from "@/lib/plans/stored-step";
import type { Prisma, StepRow } from "@/lib/platform/database/rows";
import { Problem } from "@/lib/platform/errors";
import { findDecidablePlan } from "./as-caller";
import { commentSchema } from "./decide";

export const settlementSchema = z.strictObject({ outcome: z.enum(["applied", "not_applied"]), comment: commentSchema });

const NOT_APPLIED: StepError = {
  code: "app_error",
  detail: "A person checked the App and found that this Step was not applied.",
};

export function noSuchStep(): Problem {
  return new Problem("not_found", "This Plan has no Step of that index. The first is 0.");
}

/** The index in a route's path. No Step has the one that it gives for anything else. */
export function stepIndexOf({ index }: { index: string }): number {
  return /^\d{1,9}$/.test(index) ? Number(index) : -1;
}

export function stepAt(steps: readonly StepRow[], index: number): StepRow {
  const step = steps[index];
  if (!step) throw noSuchStep();
  return step;
}

/** As the overview counts a Plan that has ended. */
function talliedOutcome({ status, approval }: Plan): string {
  return status === "failed" && approval !== "approved" ? approval : status;
}

/** Changes a Step that has ended, unless someone else has just done so, and lets its Plan's status follow. */
export function amendStep(
  { db, actor }: MemberContext,
  { planId, index, status, operation, recordId, connectionId, endedAt }: StepRow,
  data: Prisma.StepUpdateManyMutationInput,
  event: Pick<AuditEvent, "type" | "outcome">,
): Promise<Plan> {
  return db.transaction(async (tx) => {
    const locked = await lockPlan(tx, planId);
    const { count } = await tx.step.updateMany({ where: { planId, index, status }, data });
    if (count === 0) throw new Problem("already_decided", "This Step has just been settled. Load it again to see how.");
    recordEvent(tx, { ...aboutPlan(locked.plan, actor), ...event, operation, recordId, data: { index } });
    const old = locked.plan;
    const { plan } = old.endedAt
      ? await updatePlan(locked, { status: endStatusOf(await countSteps(tx, planId)) })
      : locked;
    const { app } = await tx.connection.findFirstOrThrow({
      where: { id: connectionId },
      select: { app: { select: { key: true } } },
    });
    await recount(tx, plan.customer?.key, [
      { measure: "plan", subject: "", at: plan.endedAt, from: talliedOutcome(old), to: talliedOutcome(plan) },
      {
        measure: "step",
        subject: app.key,
        at: endedAt,
        from: status,
        to: typeof data.status === "string" ? data.status : status,
      },
    ]);
    return plan;
  });
}

/** Records what a person found out about an unknown Step. It sends nothing and resumes nothing. */
export async function settle(
  context: MemberContext,
  id: string,
  index: number,
  { outcome, comment }: z.output<typeof settlementSchema>,
): Promise<Plan> {
  const step = stepAt((await findDecidablePlan(context, id)).steps, index);
  if (step.status !== "unknown") {
    throw new Problem(
      "already_decided",
      "Only an unknown Step can be settled. Load the Plan again to see how it stands.",
    );
  }
  const found =
    outcome === "applied"
      ? { status: "succeeded" as const, error: null, drift: null }
      : { status: "failed" as const, error: encode(NOT_APPLIED), claim: null };
  const data = { ...found, mismatches: null, attention: false, comment, settledBy: context.member.email };
  return amendStep(context, step, data, { type: "step.settled", outcome });
}

/** Takes a stale or mismatched Step off the list of those that need attention. It stays what it is. */
export async function dismiss(context: MemberContext, id: string, index: number): Promise<void> {
  const step = stepAt((await findDecidablePlan(context, id)).steps, index);
  if (step.status === "unknown") {
    throw new Problem(
      "unsupported_operation",
      "An unknown Step cannot be dismissed. Settle it as applied or not applied.",
    );
  }
  if (step.attention) await amendStep(context, step, { attention: false, takenUpBy: null }, { type: "step.dismissed" });
}
