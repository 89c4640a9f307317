import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { useUrlFilters } from "@/components/api/use-url-filters";
import { FormDialog } from "@/components/forms/form-dialog";
import { useChange } from "@/components/forms/use-apply";
import { plural } from "@/components/ui/format";
import { toast } from "@/components/ui/toast";

/** Stops an agent, and then shows what it wrote. */
export function StopDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const { api } = useTenant();
  const [, show] = useUrlFilters({ tab: "manifest" });
  const stop = useChange(() => api("POST /agents/{agent}/stop", { agent: name }).send({}));

  function onSuccess({ cancelled }: { cancelled: number }): void {
    toast.success(`Stopped ${name}${cancelled > 0 ? `, and cancelled ${plural(cancelled, "open Plan")}` : ""}.`);
    show({ tab: "writes" });
    onClose();
  }

  return (
    <FormDialog
      title={`Stop ${name}?`}
      action="Stop"
      danger
      change={stop}
      onSubmit={() => stop.mutate(undefined, { onSuccess })}
      onClose={onClose}
    >
      <p>
        Its calls are refused until you enable it again. Its open Plans are cancelled, approved ones too. A Step that is
        being sent still finishes.
      </p>
      <p>Next you see what it wrote. Nothing is undone until an Undo Plan is made and approved.</p>
    </FormDialog>
  );
}
