"use client";

import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { ErasedNotice } from "@/components/plans/erased";
import { PlanBadge } from "@/components/plans/status";
import { useReview } from "@/components/plans/use-review";
import { useStepNotes } from "@/components/plans/use-step-notes";
import { Page, PageHeader } from "@/components/ui/page-header";
import { QueryState } from "@/components/ui/query-state";
import { VisibleText } from "@/components/ui/visible-text";
import type { Review } from "@/lib/plans/views/schemas";
import { DecisionBar } from "./decision-bar";
import { FollowUpNotices } from "./follow-up-notices";
import { NextPlan } from "./next-plan";
import { Outcome } from "./outcome";
import { PlanActions } from "./plan-actions";
import { Amendments, ReplacedNotice } from "./replacement";
import { Steps } from "./steps";
import { Summary } from "./summary";
import { useReviewing } from "./use-reviewing";

export function ReviewPage({ id }: { id: string }): ReactNode {
  return <QueryState query={useReview(id)}>{(plan) => <Loaded plan={plan} />}</QueryState>;
}

function Loaded({ plan }: { plan: Review }): ReactNode {
  const { base } = useTenant();
  const reviewing = useReviewing(plan);
  const notes = useStepNotes(plan);
  return (
    <>
      <Page className="flex-1">
        <PageHeader
          back={{ href: `${base}/plans`, label: "Queue" }}
          title={<VisibleText text={plan.title} />}
          badge={
            <span role="status" className="flex">
              <PlanBadge plan={plan} />
            </span>
          }
          actions={
            <>
              <PlanActions plan={plan} />
              <NextPlan id={plan.id} />
            </>
          }
        />
        <Summary plan={plan} notes={notes} />
        <ErasedNotice plan={plan} />
        <ReplacedNotice plan={plan} />
        <Outcome plan={plan} />
        <Amendments plan={plan} />
        <FollowUpNotices plan={plan} notes={notes} />
        <Steps plan={plan} reviewing={reviewing} notes={notes} />
      </Page>
      <DecisionBar plan={plan} reviewing={reviewing} />
    </>
  );
}
