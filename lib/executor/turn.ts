import type { Services } from "@/lib/calls/context";
import type { Plan } from "@/lib/plans/plan";
import type { TenantScope } from "@/lib/platform/database/database";
import type { AttemptRow, StepRow } from "@/lib/platform/database/rows";
import type { Reach } from "./fault-points";
import type { Lease } from "./lease";

export interface ExecutorServices extends Services {
  readonly reach: Reach;
}

export type Outline = Pick<StepRow, "binding" | "operation" | "kind" | "status">;

/** One look at one Step, with everything read afresh for it. */
export interface Turn extends ExecutorServices, TenantScope {
  readonly lease: Lease;
  readonly plan: Plan;
  /** All of the Plan's Steps. Edits end at approval, so this is read once. */
  readonly outline: readonly Outline[];
  readonly step: StepRow;
  /** Oldest first. */
  readonly attempts: readonly AttemptRow[];
  /** The database's time when the turn began. */
  readonly now: Date;
}

/** The attempts that may have reached the App without it saying what it did. */
export function ambiguousOf(attempts: readonly AttemptRow[]): AttemptRow[] {
  return attempts.filter(({ outcome }) => outcome === null || outcome === "ambiguous");
}

export function isPastDeadline({ plan, now }: Turn): boolean {
  return plan.deadline !== null && plan.deadline <= now;
}
