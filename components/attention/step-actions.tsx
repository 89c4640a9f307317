import { useMutation } from "@tanstack/react-query";
import { ExternalLink, RefreshCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { Button, ButtonLink, buttonClass } from "@/components/ui/button";
import { FormError, Notice } from "@/components/ui/notice";
import { toast } from "@/components/ui/toast";
import type { AttentionStep } from "@/lib/plans/views/attention";
import { SettleDialog } from "./settle-dialog";
import { useStepCommands } from "./use-step-commands";

export function StepActions({ step }: { step: AttentionStep }): ReactNode {
  const { base } = useTenant();
  const { concern, may_act, values_erased } = step;
  const commands = useStepCommands(step);
  const [isSettling, setSettling] = useState(false);
  const check = useMutation({
    mutationFn: commands.check,
    onSuccess: ({ resolved, detail }) => resolved && toast.success(detail),
  });
  const dismiss = useMutation({
    mutationFn: commands.dismiss,
    onSuccess: () => toast.success("Dismissed."),
  });
  const proposeAgain = useMutation({ mutationFn: commands.proposeAgain });

  return (
    <>
      {check.data?.resolved === false && <Notice role="status">{check.data.detail}</Notice>}
      <FormError error={check.error ?? dismiss.error ?? proposeAgain.error} />
      <div className="flex flex-wrap items-center gap-2">
        {may_act && concern === "unknown" && (
          <Button variant="primary" onClick={() => setSettling(true)}>
            Settle…
          </Button>
        )}
        {may_act && !values_erased && concern === "stale" && (
          <Button variant="primary" busy={proposeAgain.isPending} onClick={() => proposeAgain.mutate()}>
            Propose again
          </Button>
        )}
        {may_act && !values_erased && concern !== "stale" && (
          <Button busy={check.isPending} onClick={() => check.mutate()}>
            {!check.isPending && <RefreshCw />}
            Check again
          </Button>
        )}
        {may_act && concern !== "unknown" && (
          <Button busy={dismiss.isPending} onClick={() => dismiss.mutate()}>
            Dismiss
          </Button>
        )}
        <ButtonLink variant="ghost" href={`${base}/plans/${step.plan_id}`}>
          Open the Plan
        </ButtonLink>
        {step.record_url && (
          <a href={step.record_url} target="_blank" rel="noreferrer" className={buttonClass({ variant: "ghost" })}>
            <ExternalLink />
            Open in {step.app}
          </a>
        )}
      </div>
      {isSettling && <SettleDialog step={step} onClose={() => setSettling(false)} />}
    </>
  );
}
