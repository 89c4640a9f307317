import type { CallContext } from "@/lib/calls/context";
import { isUndo } from "@/lib/plans/follow-up/intents";
import { closePlan } from "@/lib/plans/lifecycle/transitions";
import { findPlan, type LockedPlan, type Plan, updatePlan } from "@/lib/plans/plan";
import type { Tables } from "@/lib/platform/database/tenant";
import { Problem } from "@/lib/platform/errors";
import { type Fingerprint, isPastReview } from "./dedupe";

/** Refuses a Plan that cannot be replaced. Where this very proposal has replaced it already, gives the Plan that it made. */
export async function checkReplaceable(db: Tables, old: Plan, { contentHash }: Fingerprint): Promise<Plan | null> {
  if (old.replacedById) {
    const next = await findPlan(db, { id: old.replacedById });
    if (next.contentHash === contentHash) return next;
    const detail = `Plan ${next.id} has already replaced that one. To correct it again, give its id as "replaces".`;
    throw new Problem("already_decided", detail);
  }
  if (await isUndo(db, old))
    throw new Problem("forbidden", "A person made that Plan to undo an earlier one, so no agent can replace it.");
  if (old.approval === "awaiting" && !isPastReview(old)) return null;
  const state = old.approval === "awaiting" ? "expired" : old.approval;
  const cure = 'See in plan_status what came of it, and propose what is still wanted without "replaces".';
  throw new Problem("already_decided", `That Plan is ${state}, so nothing was proposed. ${cure}`);
}

export async function cancelReplaced({ actor }: CallContext, old: LockedPlan, replacedById: string): Promise<void> {
  await closePlan(await updatePlan(old, { replacedById }), "cancelled", actor);
}
