import { useMutation } from "@tanstack/react-query";
import { type ComponentProps, type ReactNode, useState } from "react";
import type { ChangeList } from "@/components/diff/change-list";
import { StepFindings } from "@/components/plans/step-findings";
import { usePlanCommands } from "@/components/plans/use-review";
import { Button } from "@/components/ui/button";
import { Dialog, DialogFooter } from "@/components/ui/dialog";
import { keysOf } from "@/components/ui/keys-of";
import { FormError } from "@/components/ui/notice";
import type { Review, ReviewStep } from "@/lib/plans/views/schemas";

type Props = { plan: Review; step: ReviewStep };

/** What went otherwise than planned when a Step ran, and how to settle it. */
export function StepResult({
  plan,
  step,
  ...words
}: Props & Pick<ComponentProps<typeof ChangeList>, "labels" | "names">): ReactNode {
  const { status, settled_by } = step;
  return (
    <>
      <StepFindings plan={plan} step={step} {...words} />
      {status === "unknown" && plan.viewer.may_follow_up && <Settle plan={plan} step={step} />}
      {settled_by && <p className="text-muted">Settled by {settled_by}.</p>}
    </>
  );
}

const FINDINGS = {
  applied: ["It was applied", "The Step then counts as succeeded, and the agent is told so."],
  not_applied: ["It was not applied", "The Step then counts as failed, and can be proposed again."],
} as const;

function Settle({ plan, step }: Props): ReactNode {
  const commands = usePlanCommands();
  const [found, setFound] = useState<keyof typeof FINDINGS | null>(null);
  const settle = useMutation({
    mutationFn: (outcome: keyof typeof FINDINGS) => commands.settle(plan.id, step.index, { outcome }),
  });
  return (
    <div className="flex flex-wrap items-center gap-2">
      Look in the App, then say what you found:
      {keysOf(FINDINGS).map((outcome) => (
        <Button key={outcome} size="sm" onClick={() => setFound(outcome)}>
          {FINDINGS[outcome][0]}
        </Button>
      ))}
      {found && (
        <Dialog
          open
          onOpenChange={() => setFound(null)}
          title={`Settle Step ${step.index + 1} as ${found.replace("_", " ")}?`}
          description={`${FINDINGS[found][1]} This cannot be taken back.`}
        >
          <FormError error={settle.error} />
          <DialogFooter>
            <Button onClick={() => setFound(null)}>Cancel</Button>
            <Button variant="primary" busy={settle.isPending} onClick={() => settle.mutate(found)}>
              Settle
            </Button>
          </DialogFooter>
        </Dialog>
      )}
    </div>
  );
}
