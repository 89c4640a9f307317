import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/badge";
import { formatDuration, formatTime } from "@/components/ui/format";
import { useNow } from "@/components/ui/relative-time";
import type { PlanSummary, StepView } from "@/lib/plans/views/schemas";

type Look = readonly [label: string, tone: Tone];

const APPROVALS: Record<Exclude<PlanSummary["approval"], "approved">, Look> = {
  awaiting: ["Awaiting", "accent"],
  rejected: ["Rejected", "neutral"],
  expired: ["Expired", "neutral"],
  cancelled: ["Cancelled", "neutral"],
};

const STATUSES: Record<PlanSummary["status"], Look> = {
  pending: ["Approved", "accent"],
  running: ["Running", "accent"],
  completed: ["Completed", "success"],
  failed: ["Failed", "danger"],
  partial: ["Partial", "warning"],
};

export const STEP_STATUSES: Record<StepView["status"], Look> = {
  succeeded: ["Succeeded", "success"],
  failed: ["Failed", "danger"],
  stale: ["Stale", "warning"],
  unknown: ["Unknown", "warning"],
  running: ["Running", "accent"],
  pending: ["Pending", "neutral"],
  skipped: ["Skipped", "neutral"],
  excluded: ["Left out", "neutral"],
};

export function isOpen({ status }: Pick<PlanSummary, "status">): boolean {
  return status === "pending" || status === "running";
}

export function stepCountOf({ counts }: Pick<PlanSummary, "counts">): number {
  return Object.values(counts).reduce((sum, count) => sum + count, 0);
}

/** One word for a Plan's approval and status together. A Plan that wrote something never reads as just cancelled. */
export function PlanBadge({ plan }: { plan: Pick<PlanSummary, "approval" | "status"> }): ReactNode {
  const [label, tone] =
    plan.approval === "approved" || plan.status === "partial" || plan.status === "completed"
      ? STATUSES[plan.status]
      : APPROVALS[plan.approval];
  return <Badge tone={tone}>{label}</Badge>;
}

export function StepBadge({ status }: { status: StepView["status"] }): ReactNode {
  const [label, tone] = STEP_STATUSES[status];
  return <Badge tone={tone}>{label}</Badge>;
}

const SOON = 4 * 60 * 60 * 1000;

export function TimeLeft({ until }: { until: string }): ReactNode {
  const left = Date.parse(until) - useNow();
  return (
    <time dateTime={until} title={formatTime(until)} className={left < SOON ? "font-medium text-warning" : undefined}>
      {left > 0 ? `${formatDuration(left)} left` : "Time is up"}
    </time>
  );
}
