import type { ComponentProps, ReactNode } from "react";
import { ChangeList } from "@/components/diff/change-list";
import { Mismatches } from "@/components/diff/mismatches";
import { Notice } from "@/components/ui/notice";
import { VisibleText } from "@/components/ui/visible-text";
import type { PlanSummary, StepView } from "@/lib/plans/views/schemas";

type Words = Pick<ComponentProps<typeof ChangeList>, "labels" | "names">;
type Props = Words & { plan: Pick<PlanSummary, "approval">; step: StepView };

// A stale Step was either held back, or sent and turned down by the App.
const STALE = "Not written, because the record had changed since the proposal:";

/** A Step's error, and what the App held that was not expected. */
export function StepFindings({ plan, step, ...words }: Props): ReactNode {
  const { status, error, drift = [], mismatches } = step;
  return (
    <>
      {error && status !== "skipped" && !(status === "stale" && drift.length > 0) && (
        <Notice tone={status === "failed" ? "danger" : "warning"}>
          <VisibleText text={error.detail} />
        </Notice>
      )}
      {drift.length > 0 && (
        <Notice tone="warning" title={status === "stale" ? STALE : "The record has changed since the proposal:"}>
          <ChangeList changes={drift} {...words} />
        </Notice>
      )}
      {!step.values_erased && <Mismatches mismatches={mismatches} {...words} />}
      {status === "skipped" && error && plan.approval === "approved" && <p className="text-muted">{error.detail}</p>}
    </>
  );
}
