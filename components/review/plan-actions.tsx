import { useMutation } from "@tanstack/react-query";
import { RotateCw, Undo2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { recordName } from "@/components/plans/step-words";
import { usePlanCommand } from "@/components/plans/use-review";
import { Button, ButtonLink } from "@/components/ui/button";
import { Dialog, DialogFooter } from "@/components/ui/dialog";
import { plural } from "@/components/ui/format";
import { FormError } from "@/components/ui/notice";
import { toast } from "@/components/ui/toast";
import { VisibleText } from "@/components/ui/visible-text";
import type { Review } from "@/lib/plans/view-schemas";

export function PlanActions({ plan }: { plan: Review }): ReactNode {
  const { counts, viewer } = plan;
  const mayFollowUp = plan.ended_at !== null && viewer.may_follow_up;
  return (
    <>
      {viewer.may_cancel && <Cancel plan={plan} />}
      {mayFollowUp && Boolean(counts.failed || counts.stale || counts.skipped) && (
        <FollowUp plan={plan} command="repropose">
          <RotateCw />
          Propose the rest again
        </FollowUp>
      )}
      {mayFollowUp && Boolean(counts.succeeded) && (
        <FollowUp plan={plan} command="undo">
          <Undo2 />
          Undo
        </FollowUp>
      )}
    </>
  );
}

function Cancel({ plan }: { plan: Review }): ReactNode {
  const command = usePlanCommand();
  const [asking, setAsking] = useState(false);
  const cancel = useMutation({ mutationFn: () => command(plan.id, "cancel", {}), onSuccess: () => setAsking(false) });
  return (
    <>
      <Button variant="ghost" onClick={() => setAsking(true)}>
        Cancel Plan
      </Button>
      <Dialog
        open={asking}
        onOpenChange={setAsking}
        title="Cancel this Plan?"
        description="Steps that have not been sent are skipped. What has been written stays."
      >
        <FormError error={cancel.error} />
        <DialogFooter>
          <Button onClick={() => setAsking(false)}>Keep it</Button>
          <Button variant="danger" busy={cancel.isPending} onClick={() => cancel.mutate()}>
            Cancel Plan
          </Button>
        </DialogFooter>
      </Dialog>
    </>
  );
}

type LeftOut = { index: number; reason: string };
type Answer = { plan: Review; not_undone?: LeftOut[]; left_out?: LeftOut[] };

function leftOutOf(answer: Answer | undefined): LeftOut[] {
  return answer?.not_undone ?? answer?.left_out ?? [];
}

/** Makes a new Plan and opens it, after saying which Steps it could not take. */
function FollowUp({
  plan,
  command: name,
  children,
}: {
  plan: Review;
  command: "undo" | "repropose";
  children: ReactNode;
}): ReactNode {
  const { base } = useTenant();
  const router = useRouter();
  const command = usePlanCommand();
  const follow = useMutation({
    mutationFn: () => command<Answer>(plan.id, name, {}),
    onSuccess: (answer) => leftOutOf(answer).length === 0 && router.push(`${base}/plans/${answer.plan.id}`),
    onError: (error) => toast.error(error.message),
  });
  const leftOut = leftOutOf(follow.data);
  return (
    <>
      <Button busy={follow.isPending} onClick={() => follow.mutate()}>
        {children}
      </Button>
      <Dialog
        open={leftOut.length > 0}
        onOpenChange={follow.reset}
        title={`${plural(leftOut.length, "Step")} cannot be ${name === "undo" ? "undone" : "proposed again"}`}
        description="The others are in a new Plan, which waits for approval like any other."
      >
        <ul className="mb-2 divide-y rounded-md border">
          {leftOut.map(({ index, reason }) => (
            <li key={index} className="wrap-anywhere px-3 py-2">
              <p className="font-medium">
                Step {index + 1}: <VisibleText text={plan.steps[index] ? recordName(plan.steps[index]) : ""} />
              </p>
              <VisibleText text={reason} />
            </li>
          ))}
        </ul>
        <DialogFooter>
          <ButtonLink variant="primary" href={`${base}/plans/${follow.data?.plan.id}`}>
            Review the new Plan
          </ButtonLink>
        </DialogFooter>
      </Dialog>
    </>
  );
}
