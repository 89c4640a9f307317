import type { MemberContext } from "@/lib/access/member";
import { isLive } from "@/lib/access/token";
import { callerStop } from "@/lib/bindings/admit";
import { loadCaller } from "@/lib/bindings/caller";
import { loadRun, problemOf } from "@/lib/bindings/run";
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
 * What a member's work on a Plan needs of its token and its agent. To go on with what the agent began, the agent is
 * enabled and the token `unrevoked`. To begin something in its name, the token is also `live`. To undo needs `nothing`.
 */
export type Need = "nothing" | "unrevoked" | "live";

/** Null if the need is met. */
export async function whyUnmet(context: MemberContext, plan: Plan, need: Need): Promise<string | null> {
  if (need === "nothing") return null;
  const token = await context.db.agentToken.findFirstOrThrow({ where: { id: plan.tokenId } });
  const dead = token.revokedAt ? "been revoked" : need === "live" && !isLive(token) && "expired";
  if (dead) return `The token that proposed this Plan has ${dead}, so only its agent can propose anything new.`;
  return callerStop(context, plan)?.detail ?? null;
}

/** New input would make of an Undo a new write in the agent's name. */
export function needToEdit({ origin }: Plan): Need {
  return origin === "undo" ? "live" : "unrevoked";
}

/**
 * Lets a member work on a Plan with its caller's authority, as that stands now, and never with their own. The audit
 * log still names the member. The Run's age plays no part, since it limits only the agent's calls.
 */
export async function asCallerOf(
  context: ReviewerContext,
  plan: Plan,
  need: Need = plan.origin === "undo" ? "nothing" : "unrevoked",
): Promise<CallContext> {
  const caller = await loadCaller(context, plan).catch((error) => {
    // Left as it is, this would tell the member that they are not signed in.
    if (!(error instanceof Problem && error.code === "unauthenticated")) throw error;
    throw new Problem("unavailable", "This Plan's agent, principal or customer has been removed, and its rights too.");
  });
  const unmet = await whyUnmet(context, plan, need);
  if (unmet) throw new Problem("unavailable", unmet);
  const run = await loadRun(context, plan.runId);
  if (run.ended) throw problemOf(run.ended);
  const { tokenId, tool } = plan;
  return { ...context, caller, tokenId, run, tool, resultBytes: Number.POSITIVE_INFINITY, subject: {} };
}

/** The item that would propose this Step. */
export function itemOf({ run }: Pick<CallContext, "run">, step: StepRow): Item {
  const { id, parent, input, after } = stored.content(step);
  const { name, key } = resourceOfStep(run, step);
  const what = step.kind === "action" ? { action: key } : { operation: step.kind };
  return { resource: name, ...what, id: id ?? undefined, parent, input, after, reason: step.reason ?? undefined };
}
