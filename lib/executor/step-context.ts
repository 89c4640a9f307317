import { Throttled } from "@/lib/connectors/connector";
import type { Plan } from "@/lib/plans/plan";
import { type Attempt, parseAttempt } from "@/lib/plans/stored-step";
import type { TenantScope } from "@/lib/platform/database/database";
import type { StepRow } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import type { Problem } from "@/lib/platform/errors";
import type { Services } from "@/lib/services";
import type { Reach } from "./fault-points";
import type { Lease } from "./lease";

export interface ExecutorServices extends Services {
  readonly reach: Reach;
}

export type Outline = Pick<
  StepRow,
  "index" | "binding" | "connectionId" | "operation" | "kind" | "status" | "recordKey" | "dependsOn"
>;

/** What a worker knows of one Step. It is read afresh each time that the Step is run. */
export interface StepContext extends ExecutorServices, TenantScope {
  readonly lease: Lease;
  readonly plan: Plan;
  readonly step: StepRow;
  /** All of the Plan's Steps. Edits end at approval, so this is read once. */
  readonly outline: readonly Outline[];
  /** Oldest first. */
  readonly attempts: readonly Attempt[];
  /** The database's time when this was read. */
  readonly now: Date;
}

export async function loadAttempts(db: Tables, { planId, index }: StepRow): Promise<Attempt[]> {
  const rows = await db.attempt.findMany({ where: { planId, stepIndex: index }, orderBy: { number: "asc" } });
  return rows.map(parseAttempt);
}

/** Whether the attempt may have reached the App without the App saying what it did. */
export function isAmbiguous({ outcome }: Attempt): boolean {
  return outcome === null || outcome === "ambiguous" || outcome === "pending";
}

/** The earliest attempt that may have written. What a Step has changed is counted from there. */
export function findFirstWrite(attempts: readonly Attempt[]): Attempt | undefined {
  return attempts.find(isAmbiguous) ?? attempts.at(-1);
}

/** Whether the App said no, for whichever reason. */
export function isRefusal({ outcome }: Attempt): boolean {
  return outcome === "refused" || outcome === "conflict" || outcome === "throttled";
}

/** A worker that lost its lease may have stored a success after the next one began, so it need not be the last. */
export function findAccepted(attempts: readonly Attempt[]): Attempt | undefined {
  return attempts.findLast(({ outcome }) => outcome === "accepted");
}

export function isPastDeadline({ plan, now }: StepContext): boolean {
  return plan.deadline !== null && plan.deadline <= now;
}

/** A rate limit is no fault of the App, so it is waited out for as long as the Plan has time. */
export function mayWaitFor(context: StepContext, problem: Problem): boolean {
  return (problem instanceof Throttled || problem.code === "rate_limited") && !isPastDeadline(context);
}

export function secondsSince({ startedAt, endedAt }: Attempt, { now }: StepContext): number {
  return (now.getTime() - (endedAt ?? startedAt).getTime()) / 1000;
}

export function secondsSinceApproval({ plan, now }: StepContext): number {
  return (now.getTime() - (plan.decidedAt ?? now).getTime()) / 1000;
}
