import { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import { recordEvent } from "@/lib/audit/record-event";
import { Problem } from "@/lib/platform/errors";
import { findDecidablePlan } from "./as-caller";
import { commentSchema } from "./decide";
import { aboutPlan, lockPlan, type Plan, updatePlan } from "./plan";
import { encode, type StepError } from "./step";
import { countSteps, endStatusOf } from "./transitions";

export const settlementSchema = z.strictObject({ outcome: z.enum(["applied", "not_applied"]), comment: commentSchema });

const NOT_APPLIED: StepError = {
  code: "app_error",
  detail: "A person checked the App and found that this Step was not applied.",
};

/** Records what a person found out about an unknown Step. It sends nothing and resumes nothing. */
export async function settle(
  context: MemberContext,
  id: string,
  index: number,
  { outcome, comment }: z.output<typeof settlementSchema>,
): Promise<Plan> {
  const step = (await findDecidablePlan(context, id)).steps[index];
  if (!step) throw new Problem("not_found", "This Plan has no Step of that index. The first is 0.");
  return context.db.transaction(async (tx) => {
    const locked = await lockPlan(tx, id);
    const found =
      outcome === "applied"
        ? { status: "succeeded" as const, error: null }
        : { status: "failed" as const, error: encode(NOT_APPLIED) };
    const { count } = await tx.step.updateMany({
      where: { planId: id, index, status: "unknown" },
      data: { ...found, attention: false, comment, settledBy: context.member.email },
    });
    if (count === 0)
      throw new Problem(
        "already_decided",
        "Only an unknown Step can be settled. Load the Plan again to see how it stands.",
      );
    const about = { ...aboutPlan(locked.plan, context.actor), operation: step.operation, recordId: step.recordId };
    recordEvent(tx, { ...about, type: "step.settled", outcome, data: { index } });
    if (!locked.plan.endedAt) return locked.plan;
    return (await updatePlan(locked, { status: endStatusOf(await countSteps(tx, id)) })).plan;
  });
}
