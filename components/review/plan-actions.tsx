import { useMutation } from "@tanstack/react-query";
import { RotateCw, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { usePlanCommands } from "@/components/plans/use-review";
import { Button } from "@/components/ui/button";
import { Dialog, DialogFooter } from "@/components/ui/dialog";
import { FormError } from "@/components/ui/notice";
import type { Review } from "@/lib/plans/views/schemas";
import { FollowUp } from "./follow-up";

export function PlanActions({ plan }: { plan: Review }): ReactNode {
  const { counts, viewer } = plan;
  const mayFollowUp = plan.ended_at !== null && viewer.may_follow_up && !plan.replaced_by;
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
  const commands = usePlanCommands();
  const [asking, setAsking] = useState(false);
  const cancel = useMutation({ mutationFn: () => commands.cancel(plan.id, {}), onSuccess: () => setAsking(false) });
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
