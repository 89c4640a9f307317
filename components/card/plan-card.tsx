import type { App } from "@modelcontextprotocol/ext-apps";
import { ExternalLink } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Claim } from "@/components/plans/claim";
import { PlanBadge, stepCountOf, TimeLeft } from "@/components/plans/status";
import { Outcome } from "@/components/review/outcome";
import { Button } from "@/components/ui/button";
import { formatNumber, plural } from "@/components/ui/format";
import { Logo } from "@/components/ui/logo";
import { Notice } from "@/components/ui/notice";
import { VisibleText } from "@/components/ui/visible-text";
import type { DecisionView, PlanView } from "@/lib/plans/views/schemas";
import { CardStep } from "./card-step";
import { useLivePlan } from "./use-live-plan";

function Decision({ decision: { verdict, by, rule, comment } }: { decision: DecisionView }): ReactNode {
  const who = rule ? `the rule “${rule}”` : by;
  return (
    <p className="wrap-anywhere">
      <span className="text-muted">
        {verdict === "approve" ? "Approved" : "Rejected"} by <VisibleText text={who} />
        {comment && ": "}
      </span>
      {comment && <VisibleText text={comment} />}
    </p>
  );
}

/** The card's only action. Nothing in MCP proves that a person pressed a button, so deciding needs a sign-in. */
function ReviewButton({ host, plan }: { host: App; plan: PlanView }): ReactNode {
  const [isRefused, setRefused] = useState(false);
  const isAwaiting = plan.approval === "awaiting";
  async function open(): Promise<void> {
    const { isError } = await host.openLink({ url: plan.review_url }).catch(() => ({ isError: true }));
    setRefused(isError === true);
  }
  return (
    <>
      <Button variant={isAwaiting ? "primary" : "secondary"} onClick={open}>
        <ExternalLink />
        {isAwaiting ? "Review in Countersign" : "Open in Countersign"}
      </Button>
      {isRefused && (
        <p className="wrap-anywhere basis-full text-muted">
          This chat did not open the page. Its address is <span className="select-all text-ink">{plan.review_url}</span>
        </p>
      )}
    </>
  );
}

export function PlanCard({ host, proposed }: { host: App; proposed: PlanView }): ReactNode {
  const { plan, words, fault } = useLivePlan(host, proposed);
  const total = stepCountOf(plan);
  return (
    <article className="flex flex-col gap-3 rounded-lg border bg-surface p-4">
      <header className="flex flex-wrap items-center gap-2">
        <Logo className="size-5" />
        <h1 className="font-medium text-base">Plan of {plural(total, "Step")}</h1>
        <span role="status" className="ml-auto flex">
          <PlanBadge plan={plan} />
        </span>
      </header>
      {fault && (
        <Notice tone="warning" title="This card could not be brought up to date. The Plan may have moved on.">
          <VisibleText text={fault} />
        </Notice>
      )}
      <Outcome plan={plan} />
      {plan.replaced_by && <p className="text-muted">The agent replaced this Plan with another.</p>}
      {plan.decisions.map((decision) => (
        <Decision key={`${decision.by} ${decision.rule} ${decision.verdict}`} decision={decision} />
      ))}
      {plan.reason && <Claim reason={plan.reason} />}
      {plan.steps.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which a keyboard can do only with the focus
        <ol tabIndex={0} aria-label="Steps" className="max-h-120 divide-y overflow-y-auto border-y">
          {plan.steps.map((step) => (
            <CardStep key={step.index} plan={plan} view={step} words={words} />
          ))}
        </ol>
      )}
      {plan.steps.length < total && (
        <p className="text-muted">
          This card shows {formatNumber(plan.steps.length)} of {plural(total, "Step")}. Countersign has them all.
        </p>
      )}
      <footer className="flex flex-wrap items-center gap-x-3 gap-y-2">
        <ReviewButton host={host} plan={plan} />
        {plan.approval === "awaiting" && !fault && (
          <p className="text-muted">
            Nothing is written until it is approved. <TimeLeft until={plan.expires_at} />.
          </p>
        )}
      </footer>
    </article>
  );
}
