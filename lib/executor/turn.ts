import type { Plan } from "@/lib/plans/plan";
import { decode, type Evidence } from "@/lib/plans/step";
import type { TenantScope } from "@/lib/platform/database/database";
import type { AttemptRow, StepRow } from "@/lib/platform/database/rows";
import type { Services } from "@/lib/services";
import type { Reach } from "./fault-points";
import type { Lease } from "./lease";

export interface ExecutorServices extends Services {
  readonly reach: Reach;
}

export type Outline = Pick<
  StepRow,
  "index" | "binding" | "connectionId" | "operation" | "kind" | "status" | "recordKey"
>;

/** A Step, and what it takes to read its App. */
export interface StepContext extends Services, TenantScope {
  readonly plan: Plan;
  readonly step: StepRow;
}

/** One worker's look at one Step, with everything read afresh for it. */
export interface Turn extends StepContext, ExecutorServices {
  readonly lease: Lease;
  /** All of the Plan's Steps. Edits end at approval, so this is read once. */
  readonly outline: readonly Outline[];
  /** Oldest first. */
  readonly attempts: readonly AttemptRow[];
  /** The database's time when the turn began. */
  readonly now: Date;
}

/** The attempts that may have reached the App without it saying what it did. */
export function ambiguousOf(attempts: readonly AttemptRow[]): AttemptRow[] {
  return attempts.filter(({ outcome }) => outcome === null || outcome === "ambiguous");
}

/** A worker that lost its lease may have stored a success after the next one began, so it need not be the last. */
export function acceptedOf(attempts: readonly AttemptRow[]): AttemptRow | undefined {
  return attempts.findLast(({ outcome }) => outcome === "accepted");
}

export function evidenceIn(attempt: AttemptRow): Evidence {
  return decode<Evidence>(attempt.answer) ?? {};
}

export function isPastDeadline({ plan, now }: Turn): boolean {
  return plan.deadline !== null && plan.deadline <= now;
}

export function secondsSinceApproval({ plan, now }: Turn): number {
  return (now.getTime() - (plan.decidedAt ?? now).getTime()) / 1000;
}
