import type { ReactNode } from "react";
import { isOpen, STEP_STATUSES, stepCountOf } from "@/components/plans/status";
import type { Tone } from "@/components/ui/badge";
import { formatNumber, plural } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import type { PlanView, StepView } from "@/lib/plans/views/schemas";

const ENDINGS = ["succeeded", "failed", "stale", "unknown", "skipped"] as const satisfies StepView["status"][];

/** `steps` may be only some of them. */
type Shown = Pick<PlanView, "approval" | "status" | "counts" | "steps">;

function verdictOf(plan: Shown): [Tone, string] {
  const differing = plan.steps.filter((step) => step.mismatches.length > 0).length;
  if (plan.counts.unknown)
    return [
      "warning",
      "The App may or may not have applied a Step whose outcome is unknown. Check it there, then record what you found.",
    ];
  if (plan.status === "partial") return ["warning", "Only part of this Plan was applied. What succeeded stays."];
  if (plan.status === "completed") {
    if (differing === 0) return ["success", "The App has applied every approved Step."];
    const isAsApproved = plan.steps.every((step) => step.mismatches.every((line) => line.outside_diff));
    const what = isAsApproved
      ? "a field has changed outside the diff"
      : "the values in the App differ from those that were approved";
    const bound = plan.steps.length < stepCountOf(plan) ? "at least " : "";
    return ["warning", `After ${bound}${plural(differing, "Step")}, ${what}.`];
  }
  if (plan.approval === "approved") return ["danger", "Nothing was written. The Steps below say why."];
  return [
    "neutral",
    plan.approval === "expired" ? "Nobody decided in time. Nothing was written." : "Nothing was written.",
  ];
}

/** A Plan's progress while it runs, and then how it ended. */
export function Outcome({ plan }: { plan: Shown }): ReactNode {
  if (plan.approval === "awaiting") return null;
  const total = stepCountOf(plan) - (plan.counts.excluded ?? 0);
  const done = total - (plan.counts.pending ?? 0) - (plan.counts.running ?? 0);
  if (isOpen(plan)) {
    return (
      <div className="flex items-center gap-4 rounded-md bg-accent-soft px-3 py-2 text-accent">
        <span className="font-medium tabular-nums">
          {formatNumber(done)} of {plural(total, "Step")}
        </span>
        <div
          role="progressbar"
          aria-label="Steps that have ended"
          aria-valuenow={done}
          aria-valuemax={total}
          className="h-1.5 flex-1 rounded-full bg-accent/20"
        >
          <div
            className="h-full rounded-full bg-accent transition-[width] duration-500"
            style={{ width: `${(100 * done) / total}%` }}
          />
        </div>
      </div>
    );
  }
  const [tone, sentence] = verdictOf(plan);
  const tally = ENDINGS.flatMap((status) => {
    const count = plan.counts[status];
    return count ? `${formatNumber(count)} ${STEP_STATUSES[status][0].toLowerCase()}` : [];
  });
  return (
    <Notice tone={tone} title={sentence}>
      {total > 1 && tally.join(", ")}
    </Notice>
  );
}
