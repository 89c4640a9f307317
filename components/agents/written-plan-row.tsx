import Link from "next/link";
import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { LeftOutList } from "@/components/plans/left-out-list";
import { PlanBadge } from "@/components/plans/status";
import { StepCards } from "@/components/queue/plan-preview";
import { Disclosure } from "@/components/review/disclosure";
import { Badge } from "@/components/ui/badge";
import { formatNumber, plural } from "@/components/ui/format";
import { FormError, Notice } from "@/components/ui/notice";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import { VisibleText, visible } from "@/components/ui/visible-text";
import type { WrittenPlan } from "@/lib/plans/views/agent-writes";

const MOST_SHOWN = 100;

function Written({ id }: { id: string }): ReactNode {
  const query = useApi(useTenant().api("GET /plans/{id}", { id, brief: "true" }));
  return (
    <QueryState query={query}>
      {({ plan }) => {
        const steps = plan.steps.filter(({ status }) => ["succeeded", "unknown", "running"].includes(status));
        return (
          <>
            <StepCards plan={plan} steps={steps.slice(0, MOST_SHOWN)} />
            {steps.length > MOST_SHOWN && (
              <p className="text-muted">Open the Plan for the other {formatNumber(steps.length - MOST_SHOWN)}.</p>
            )}
          </>
        );
      }}
    </QueryState>
  );
}

function tallyOf({ counts: { succeeded = 0, unknown = 0 }, undone }: WrittenPlan): string {
  const parts = Object.entries({ written: succeeded, unknown, undone }).filter(([, count]) => count > 0);
  return parts.map(([word, count]) => `${formatNumber(count)} ${word}`).join(", ");
}

export function WrittenPlanRow({ plan, refusal }: { plan: WrittenPlan; refusal: Error | undefined }): ReactNode {
  const { base } = useTenant();
  const [isOpen, setOpen] = useState(false);
  const { undo, not_undone } = plan;
  const approvers = [...plan.approved_by_rules.map((rule) => `the rule “${rule}”`), ...plan.approved_by];
  const staying = new Set(not_undone.map(({ index }) => index)).size;
  return (
    <li className="flex flex-col gap-2 px-4 py-2.5">
      <div className="flex flex-wrap items-start gap-x-2 gap-y-1">
        <Disclosure label={`Writes of ${visible(plan.title)}`} open={isOpen} onToggle={() => setOpen(!isOpen)} />
        <div className="wrap-anywhere min-w-0 flex-1 basis-60">
          <Link href={`${base}/plans/${plan.id}`} prefetch={false} className="link font-medium">
            <VisibleText text={plan.title} />
          </Link>
          <p className="text-muted text-xs leading-5">
            For {plan.principal}
            {plan.customer && ` (${plan.customer})`} · approved by <VisibleText text={approvers.join(" and ")} /> ·{" "}
            <RelativeTime time={plan.ended_at ?? plan.created_at} />
          </p>
        </div>
        <div className="flex min-h-6 flex-wrap items-center gap-x-3 text-xs max-sm:pl-9">
          {plan.private && <Badge>Private</Badge>}
          <span className="tabular-nums">{tallyOf(plan)}</span>
          {undo && (
            <Link href={`${base}/plans/${undo.id}`} prefetch={false} className="flex min-h-6 items-center gap-1.5">
              <span className="link">Undo</span> <PlanBadge plan={undo} />
            </Link>
          )}
        </div>
      </div>
      {plan.why_not && <Notice title="You cannot undo it now">{plan.why_not}</Notice>}
      {staying > 0 && (
        <Notice
          tone="warning"
          title={`${plural(staying, "Step")} ${staying === 1 ? "stays" : "stay"}, in whole or in part`}
        >
          <LeftOutList entries={not_undone} />
        </Notice>
      )}
      {plan.undoable > 0 && <FormError error={refusal ?? null} />}
      {isOpen && <Written id={plan.id} />}
    </li>
  );
}
