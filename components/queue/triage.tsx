import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { usePlanCommands, useReview } from "@/components/plans/use-review";
import { Button, ButtonLink } from "@/components/ui/button";
import { Kbd } from "@/components/ui/kbd";
import { FormError, Notice } from "@/components/ui/notice";
import { QueryState } from "@/components/ui/query-state";
import { toast } from "@/components/ui/toast";
import { useKeys } from "@/components/ui/use-keys";
import { visible } from "@/components/ui/visible-text";
import type { DecisionView, Review } from "@/lib/plans/views/schemas";
import { fitsPreview, PlanPreview } from "./plan-preview";

/** `active` is false while the keys belong to a selection of Plans. */
type Props = { active: boolean; onDecided: () => void };

/** The Plan under the queue's cursor, with one key to decide it. */
export function Triage({ id, ...props }: Props & { id: string }): ReactNode {
  return (
    <div className="px-4 pb-3 sm:pl-12">
      <QueryState query={useReview(id)}>{(plan) => <Loaded plan={plan} {...props} />}</QueryState>
    </div>
  );
}

function Loaded({ plan, active, onDecided }: Props & { plan: Review }): ReactNode {
  const { base } = useTenant();
  const commands = usePlanCommands();
  const [seenHash] = useState(plan.hash);
  const vote = useMutation({
    mutationFn: (verdict: DecisionView["verdict"]) => commands.decide(plan.id, { verdict, hash: seenHash }),
    onSuccess: ({ plan: { approval, title } }) => {
      const outcome =
        { approved: "Approved", rejected: "Rejected" }[approval as string] ?? "Your vote is in, and more are needed";
      toast.success(`${outcome}: ${visible(title)}`);
      // Here and not in `mutate`, whose callback is dropped if a poll has already taken the Plan off the list.
      onDecided();
    },
  });

  const changed = plan.hash !== seenHash;
  const mayReject = active && plan.viewer.may_vote && !changed;
  const mayApprove = mayReject && fitsPreview(plan);
  const cast = (verdict: DecisionView["verdict"]) => (): void => {
    if (!vote.isPending) vote.mutate(verdict);
  };
  useKeys({ a: mayApprove ? cast("approve") : undefined, r: mayReject ? cast("reject") : undefined });

  return (
    <div className="flex flex-col gap-3">
      <PlanPreview plan={plan} />
      {changed && (
        <Notice
          tone="warning"
          role="alert"
          title="This Plan was edited while you were reading it. Open it to look again."
        />
      )}
      <FormError error={vote.error} />
      <div className="flex flex-wrap items-center gap-2">
        {mayApprove && (
          <Button size="sm" variant="primary" busy={vote.isPending} onClick={cast("approve")}>
            Approve <Kbd aria-hidden>a</Kbd>
          </Button>
        )}
        {mayReject && (
          <Button size="sm" variant="danger" onClick={cast("reject")}>
            Reject <Kbd aria-hidden>r</Kbd>
          </Button>
        )}
        <ButtonLink size="sm" href={`${base}/plans/${plan.id}`}>
          Open <Kbd aria-hidden>↵</Kbd>
        </ButtonLink>
        {plan.approval === "awaiting" && <span className="text-muted">{plan.viewer.why_not}</span>}
      </div>
    </div>
  );
}
