import type { MemberContext } from "@/lib/access/member";
import { enterRun } from "@/lib/bindings/admit";
import { loadCaller } from "@/lib/bindings/caller";
import type { CallContext } from "@/lib/calls/context";
import type { Item } from "@/lib/plans/item";
import { loadSteps, type Plan } from "@/lib/plans/plan";
import { resourceOfStep } from "@/lib/plans/step";
import { stored } from "@/lib/plans/stored-step";
import { barToDeciding, findPlanToDecide } from "@/lib/plans/visibility";
import type { StepRow } from "@/lib/platform/database/rows";
import { Problem } from "@/lib/platform/errors";
import type { Services } from "@/lib/services";

/** A request by a member that may reach an App. */
export interface ReviewerContext extends Services, MemberContext {}

/** For what a member does to a Plan after review: they must be one who could have decided it. */
export async function findDecidablePlan(context: MemberContext, id: string): Promise<{ plan: Plan; steps: StepRow[] }> {
  const plan = await findPlanToDecide(context, id);
  const bar = barToDeciding(context.member, plan);
  if (bar) throw new Problem("forbidden", bar);
  return { plan, steps: await loadSteps(context.db, id) };
}

/**
 * Lets a member work on a Plan with its caller's authority, as that stands now, and never with their own. The audit
 * log still names the member.
 */
export async function asCallerOf(context: ReviewerContext, plan: Plan): Promise<CallContext> {
  const gone = new Problem(
    "unavailable",
    "The token that proposed this Plan is no longer valid. Its agent must propose it again.",
  );
  if (await context.db.agentToken.count({ where: { id: plan.tokenId, revokedAt: { not: null } } })) throw gone;
  const caller = await loadCaller(context, plan).catch((error) => {
    // Left as it is, this would tell the member that they are not signed in.
    throw error instanceof Problem && error.code === "unauthenticated" ? gone : error;
  });
  const agent = { ...context, caller, tokenId: plan.tokenId };
  return {
    ...agent,
    run: await enterRun(agent, plan.runId),
    tool: plan.tool,
    resultBytes: Number.POSITIVE_INFINITY,
    subject: {},
  };
}

/** The item that would propose this Step. */
export function itemOf({ run }: Pick<CallContext, "run">, step: StepRow): Item {
  const { id, parent, input, after } = stored.content(step);
  const { name, key } = resourceOfStep(run, step);
  const what = step.kind === "action" ? { action: key } : { operation: step.kind };
  return { resource: name, ...what, id: id ?? undefined, parent, input, after, reason: step.reason ?? undefined };
}
