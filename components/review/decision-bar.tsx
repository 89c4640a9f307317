import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useRef, useState } from "react";
import { hasCode } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import { formatNumber } from "@/components/ui/format";
import { Kbd } from "@/components/ui/kbd";
import { FormError, Notice } from "@/components/ui/notice";
import { toast } from "@/components/ui/toast";
import { useKeys } from "@/components/ui/use-keys";
import type { DecisionView, Review } from "@/lib/plans/views/schemas";
import type { Reviewing } from "./use-reviewing";

function approveLabel(total: number, leftOut: number): string {
  if (leftOut === total) return "Every Step is left out";
  if (leftOut > 0) return `Approve ${formatNumber(total - leftOut)}, leave out ${formatNumber(leftOut)}`;
  return total > 1 ? `Approve all ${formatNumber(total)}` : "Approve";
}

export function DecisionBar({ plan, reviewing }: { plan: Review; reviewing: Reviewing }): ReactNode {
  const commentInput = useRef<HTMLInputElement>(null);
  const [comment, setComment] = useState("");
  const vote = useMutation({
    mutationFn: (verdict: DecisionView["verdict"]) => reviewing[verdict](comment),
    onSuccess: () => window.scrollTo({ top: 0 }),
    // The bar is gone once someone else has decided, so this cannot be shown in it.
    onError: (error) => hasCode(error, "already_decided") && toast.error(`Your vote was not counted. ${error.message}`),
  });

  const { may_vote, may_reject, why_not } = plan.viewer;
  const isReady = !reviewing.changed && !vote.isPending;
  const hasSteps = reviewing.leftOut.size < plan.steps.length;
  useKeys({
    a: may_vote && isReady && hasSteps ? () => vote.mutate("approve") : undefined,
    r: may_reject && isReady ? () => vote.mutate("reject") : undefined,
    m: () => commentInput.current?.focus(),
  });

  function lookAgain(): void {
    vote.reset();
    reviewing.lookAgain();
    window.scrollTo({ top: 0 });
  }

  if (plan.approval !== "awaiting") return null;
  return (
    <section aria-label="Decision" className="sticky bottom-0 z-20 border-t bg-surface">
      <div className="mx-auto flex max-w-6xl flex-col gap-2 px-4 py-2.5 md:px-8">
        {reviewing.changed ? (
          <Notice
            tone="warning"
            role="alert"
            title={`${plan.revisions.at(-1)?.by ?? "Someone"} revised this Plan while you were reading it`}
            action={<Button onClick={lookAgain}>Look again</Button>}
          >
            The page now shows the new version. Earlier votes no longer count.
          </Notice>
        ) : (
          <FormError error={vote.error} />
        )}
        {reviewing.edits.length > 0 && plan.decisions.length > 0 && (
          <Notice>Changing which Steps are left out clears the approvals so far.</Notice>
        )}
        {why_not && <p className="text-muted">{why_not}</p>}
        {may_reject && (
          <div className="flex flex-wrap gap-2">
            <Input
              ref={commentInput}
              aria-label="Comment"
              placeholder="Comment for the agent (optional)"
              className="flex-1 basis-full sm:basis-0"
              maxLength={5000}
              value={comment}
              onChange={(event) => setComment(event.target.value)}
              onKeyDown={(event) => ["Enter", "Escape"].includes(event.key) && event.currentTarget.blur()}
            />
            <Button
              variant="danger"
              disabled={reviewing.changed || (vote.isPending && vote.variables === "approve")}
              busy={vote.isPending && vote.variables === "reject"}
              onClick={() => vote.mutate("reject")}
            >
              Reject
              <Kbd aria-hidden className="max-md:hidden">
                r
              </Kbd>
            </Button>
            {may_vote && (
              <Button
                variant="primary"
                className="max-sm:flex-1"
                disabled={reviewing.changed || !hasSteps || (vote.isPending && vote.variables === "reject")}
                busy={vote.isPending && vote.variables === "approve"}
                onClick={() => vote.mutate("approve")}
              >
                {approveLabel(plan.steps.length, reviewing.leftOut.size)}
                <Kbd aria-hidden className="max-md:hidden">
                  a
                </Kbd>
              </Button>
            )}
          </div>
        )}
      </div>
    </section>
  );
}
