import Link from "next/link";
import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { Claim } from "@/components/plans/claim";
import { Totals } from "@/components/plans/kinds";
import { PlanBadge, TimeLeft } from "@/components/plans/status";
import type { StepNotes } from "@/components/plans/use-step-notes";
import { Card } from "@/components/ui/card";
import { cn } from "@/components/ui/cn";
import { formatNumber } from "@/components/ui/format";
import { RelativeTime } from "@/components/ui/relative-time";
import type { Review } from "@/lib/plans/views/schemas";
import { commonPlaceOf } from "@/lib/plans/words/step-words";
import { Approvals } from "./approvals";
import { BatchLines } from "./batch-lines";
import { isBatch } from "./step-list";

function Item({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <div className="min-w-0">
      <dt className="text-muted text-xs">{name}</dt>
      <dd className="wrap-anywhere">{children}</dd>
    </div>
  );
}

/** Totals first, then what a batch does, then who asks, for whom and where. */
export function Summary({ plan, notes }: { plan: Review; notes: StepNotes }): ReactNode {
  // On a phone, the first odd Step must be in sight before the button that approves it.
  const [isFolded, setFolded] = useState(plan.steps.some((step) => step.odd));
  const { base, can } = useTenant();
  const places = new Set(Object.values(plan.operations).map(({ app, connection }) => `${app} (${connection})`));
  return (
    <Card className="divide-y">
      <div className="flex flex-wrap items-center gap-x-5 gap-y-1 bg-subtle px-4 py-2.5">
        <Totals totals={plan.totals} />
        {plan.counts.excluded ? (
          <span className="text-muted">{formatNumber(plan.counts.excluded)} left out</span>
        ) : null}
        <span className="ml-auto text-muted">
          {plan.approval === "awaiting" && <TimeLeft until={plan.expires_at} />}
        </span>
      </div>
      {isBatch(plan) && <BatchLines plan={plan} notes={notes} />}
      {isFolded && (
        <p className="wrap-anywhere px-4 py-2.5 sm:hidden">
          {plan.agent}, for {plan.principal}
          {plan.customer && ` and ${plan.customer}`}.{" "}
          <button type="button" className="link" onClick={() => setFolded(false)}>
            Details
          </button>
        </p>
      )}
      <div className={cn("flex flex-col gap-3 px-4 py-3", isFolded && "max-sm:hidden")}>
        <dl className="flex flex-wrap gap-x-8 gap-y-2 lg:gap-x-12">
          <Item name="Agent">
            <Link href={`${base}/agents/${plan.agent}`} prefetch={false} className="link">
              {plan.agent}
            </Link>
          </Item>
          <Item name="Acting for">{plan.principal}</Item>
          {plan.customer && <Item name="Customer">{plan.customer}</Item>}
          <Item name="In">{[...new Set([...places, ...commonPlaceOf(plan)])].join(", ")}</Item>
          <Item name="Proposed">
            <RelativeTime time={plan.created_at} />
          </Item>
          {plan.steps.length > 1 && (
            <Item name="If a Step fails">{plan.on_error === "stop" ? "The rest are skipped" : "The others go on"}</Item>
          )}
          {plan.source_plan_id && (
            <Item name={plan.origin === "undo" ? "Undoes" : "Proposes again"}>
              <Link href={`${base}/plans/${plan.source_plan_id}`} className="link">
                An earlier Plan
              </Link>
            </Item>
          )}
          {plan.follow_ups.map((later) => (
            <Item key={later.id} name={later.origin === "undo" ? "Undone in" : "Proposed again in"}>
              <Link href={`${base}/plans/${later.id}`} className="link">
                A later Plan
              </Link>{" "}
              <PlanBadge plan={later} />
            </Item>
          ))}
          {can("audit.read") && (
            <Item name="History">
              <Link href={`${base}/audit?plan=${plan.id}`} prefetch={false} className="link">
                Events
              </Link>
              {" · "}
              <Link href={`${base}/runs/${plan.run_id}`} prefetch={false} className="link">
                Run
              </Link>
            </Item>
          )}
        </dl>
        {plan.reason && <Claim reason={plan.reason} />}
      </div>
      <Approvals plan={plan} />
    </Card>
  );
}
