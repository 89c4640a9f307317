import Link from "next/link";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { LeftOutNotice } from "@/components/plans/left-out-list";
import { isOpen } from "@/components/plans/status";
import type { StepNotes } from "@/components/plans/use-step-notes";
import { plural } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import type { Review } from "@/lib/plans/views/schemas";

/** What a follow-up does not do, and what it waits for. */
export function FollowUpNotices({ plan, notes }: { plan: Review; notes: StepNotes }): ReactNode {
  const { base } = useTenant();
  const { after_plan_ids, viewer } = plan;
  const spared = plan.steps.filter(
    ({ index, status }) => status === "excluded" && notes.warnings.get(index)?.changed_since.length,
  ).length;
  return (
    <>
      <LeftOutNotice plan={plan} />
      {spared > 0 && viewer.may_vote && (
        <Notice title={`${plural(spared, "Step")} ${spared === 1 ? "is" : "are"} left out, to spare a later change`}>
          Tick a Step to take it in. It then overwrites that change.
        </Notice>
      )}
      {after_plan_ids.length > 0 && isOpen(plan) && (
        <Notice
          title={`It runs after the ${after_plan_ids.length === 1 ? "Undo of a later Plan" : `Undos of ${after_plan_ids.length} later Plans`}`}
        >
          Its old values are those that the records will hold by then.{" "}
          <Link href={`${base}/plans/${after_plan_ids[0]}`} className="link">
            Open the first
          </Link>
        </Notice>
      )}
      {viewer.may_vote && viewer.why_not_edit && (
        <p className="text-muted">Steps can be left out, but not edited. {viewer.why_not_edit}</p>
      )}
    </>
  );
}
