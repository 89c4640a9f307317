import type { Counts } from "@/lib/plans/lifecycle/transitions";
import type { Plan } from "@/lib/plans/plan";

function afterExecution({ status, approval }: Plan, counts: Counts): string {
  if (counts.unknown) {
    return "A Step may or may not have been applied. Do not propose it again: tell the user that a person must check the App and settle it at review_url.";
  }
  if (status === "completed") {
    return "The Plan was carried out. Tell the user, and mention any Step that has mismatches or was edited or excluded.";
  }
  const outcome = status === "failed" ? "Nothing was written." : "Some Steps were written, and they stay written.";
  if (approval === "cancelled") return `The Plan was cancelled. ${outcome}`;
  const cure = counts.stale
    ? "A record changed after the proposal. Read it again, and propose anew what is still wanted."
    : "Read each Step's error, and propose a correction of only what did not succeed.";
  return `${outcome} ${cure}`;
}

/** What the agent should do now. A model has no other instructions. */
export function adviceFor(plan: Plan, counts: Counts): string {
  if (plan.replacedById) return "You replaced this Plan, and nothing of it was written. Follow the one in replaced_by.";
  if (plan.approval === "awaiting") {
    return "Nothing has been written yet. Give the user review_url so that a person can approve, then call plan_status with wait_ms. Do not propose it again.";
  }
  if (plan.approval === "rejected") {
    return "The Plan was rejected and nothing was written. Tell the user the comment in decisions, and do not propose the same again.";
  }
  if (plan.approval === "expired")
    return "Nobody decided in time, and nothing was written. Propose it again if it is still wanted.";
  if (plan.endedAt === null)
    return "The gateway is carrying the Plan out. Call plan_status with wait_ms until it ends.";
  return afterExecution(plan, counts);
}
