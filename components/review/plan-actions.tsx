import { useMutation } from "@tanstack/react-query";
import { RotateCw, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { useDialogs } from "@/components/listing/use-dialogs";
import { usePlanCommands } from "@/components/plans/use-review";
import { EraseDialog } from "@/components/retention/erase-dialog";
import { Button } from "@/components/ui/button";
import { Dialog, DialogFooter } from "@/components/ui/dialog";
import { FormError } from "@/components/ui/notice";
import type { Review } from "@/lib/plans/views/schemas";
import { FollowUp } from "./follow-up";

export function PlanActions({ plan }: { plan: Review }): ReactNode {
  const { viewer } = plan;
  const { can } = useTenant();
  const [dialog, open] = useDialogs();
  const statuses = new Set(plan.steps.filter((step) => !step.values_erased).map(({ status }) => status));
  const mayErase = can("config.apply") && plan.ended_at !== null && statuses.size > 0 && !statuses.has("unknown");
  const mayFollowUp = plan.ended_at !== null && viewer.may_follow_up && !plan.replaced_by;
  return (
    <>
      {mayErase && (
        <Button
          variant="ghost"
          onClick={() => open((onClose) => <EraseDialog erasure={{ plan_id: plan.id }} onClose={onClose} />)}
        >
          Erase values
        </Button>
      )}
      {dialog}
      {viewer.may_cancel && <Cancel plan={plan} />}
      {mayFollowUp && (statuses.has("failed") || statuses.has("stale") || statuses.has("skipped")) && (
        <FollowUp plan={plan} command="repropose">
          <RotateCw />
          Propose the rest again
        </FollowUp>
      )}
      {mayFollowUp && statuses.has("succeeded") && (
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
