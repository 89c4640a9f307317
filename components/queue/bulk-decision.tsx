import { useMutation, useQueries } from "@tanstack/react-query";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { Totals } from "@/components/plans/kinds";
import { PlanBadge } from "@/components/plans/status";
import { usePlanCommands } from "@/components/plans/use-review";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Dialog, DialogFooter } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { plural } from "@/components/ui/format";
import { FormError } from "@/components/ui/notice";
import { QueryState } from "@/components/ui/query-state";
import { toast } from "@/components/ui/toast";
import { VisibleText } from "@/components/ui/visible-text";
import type { DecisionView, QueuedPlan, Review } from "@/lib/plans/views/schemas";
import { fitsPreview, PlanPreview } from "./plan-preview";

type Outcomes = ReadonlyMap<string, Review | Error>;

type Props = { plans: readonly QueuedPlan[]; mostSteps?: number; onClose: () => void };

/** One verdict on several Plans. Each is shown, and each is decided by itself under the hash that was shown. */
export function BulkDecision({ plans, mostSteps, onClose }: Props): ReactNode {
  const tenant = useTenant();
  const commands = usePlanCommands();
  const [comment, setComment] = useState("");
  const [outcomes, setOutcomes] = useState<Outcomes>(new Map());
  const reviews = useQueries({
    queries: plans.map(({ id }) => ({
      queryKey: [tenant.api("GET /plans/{id}", { id }).path, "as shown"],
      queryFn: async () => (await tenant.api("GET /plans/{id}", { id, brief: "true" }).send()).plan,
      staleTime: "static" as const,
      gcTime: 0,
    })),
  });

  const loading = reviews.some((review) => review.isPending);
  const rejectable = reviews.flatMap(({ data }) => (data?.viewer.may_vote && !outcomes.has(data.id) ? [data] : []));
  const approvable = rejectable.filter((plan) => fitsPreview(plan, mostSteps));

  const vote = useMutation({
    mutationFn: async (verdict: DecisionView["verdict"]) => {
      let recorded = 0;
      for (const { id, hash } of verdict === "approve" ? approvable : rejectable) {
        const outcome = await commands.decide(id, { verdict, hash, comment }).then(
          ({ plan }) => plan,
          (error: Error) => error,
        );
        if (!(outcome instanceof Error)) recorded++;
        setOutcomes((known) => new Map(known).set(id, outcome));
      }
      if (recorded > 0)
        toast.success(`You ${verdict === "approve" ? "approved" : "rejected"} ${plural(recorded, "Plan")}.`);
      if (recorded === plans.length) onClose();
    },
  });

  return (
    <Dialog open wide onOpenChange={onClose} title={`Decide ${plural(plans.length, "Plan")}`}>
      <ul className="divide-y">
        {plans.map((plan, at) => {
          const review = reviews[at];
          return (
            <li key={plan.id} className="flex flex-col gap-2 py-3 first:pt-0">
              <div className="flex flex-wrap items-center gap-x-3">
                <Link href={`${tenant.base}/plans/${plan.id}`} className="link wrap-anywhere font-medium">
                  <VisibleText text={plan.title} />
                </Link>
                <Totals totals={plan.totals} brief />
                <span className="text-muted text-xs">
                  {plan.agent} for {plan.principal}
                </span>
              </div>
              {review && (
                <QueryState query={review}>
                  {(shown) => <Standing plan={shown} outcome={outcomes.get(plan.id)} mostSteps={mostSteps} />}
                </QueryState>
              )}
            </li>
          );
        })}
      </ul>
      <Field label="Comment" hint="Optional. Each agent sees it." className="border-t pt-3">
        <Input value={comment} onChange={(event) => setComment(event.target.value)} />
      </Field>
      <DialogFooter>
        <Button
          variant="danger"
          disabled={loading || vote.isPending || rejectable.length === 0}
          onClick={() => vote.mutate("reject")}
        >
          Reject {plural(rejectable.length, "Plan")}
        </Button>
        <Button
          variant="primary"
          disabled={loading || approvable.length === 0}
          busy={vote.isPending}
          onClick={() => vote.mutate("approve")}
        >
          Approve {plural(approvable.length, "Plan")}
        </Button>
      </DialogFooter>
    </Dialog>
  );
}

type StandingProps = { plan: Review; outcome: Review | Error | undefined; mostSteps: number | undefined };

function Standing({ plan, outcome, mostSteps }: StandingProps): ReactNode {
  if (outcome instanceof Error) return <FormError error={outcome} />;
  if (outcome)
    return (
      <p>
        {outcome.approval === "awaiting" ? (
          <Badge tone="accent">Needs more approvals</Badge>
        ) : (
          <PlanBadge plan={outcome} />
        )}
      </p>
    );
  return plan.viewer.may_vote ? (
    <PlanPreview plan={plan} mostSteps={mostSteps} />
  ) : (
    <p className="text-muted">{plan.viewer.why_not}</p>
  );
}
