import type { ReactNode } from "react";
import { hasCode } from "@/components/api/client";
import { useTenant } from "@/components/api/tenant";
import { RevisionImpact } from "@/components/connect/revision-impact";
import { useRollout } from "@/components/connect/use-rollout";
import { FormDialog } from "@/components/forms/form-dialog";
import { useChange } from "@/components/forms/use-apply";

/** With an `agent`, only that one is ticked at first. */
type Props = { app: string; agent?: string; onClose: () => void };

/** Moves agents to the revision of one App that is in use, after showing what that changes for each. */
export function DeployDialog({ app, agent, onClose }: Props): ReactNode {
  const { api } = useTenant();
  const rollout = useRollout({ app, agent });
  const { impact, deploy: agents, grant } = rollout;
  const deploy = useChange(
    async () => {
      if (agents.length === 0) throw new Error("Tick an agent to deploy.");
      return api("POST /apps/{key}/deploy", { key: app }).send({
        agents,
        grant,
        revision: impact.data?.revision ?? "",
      });
    },
    `Deployed ${agents.join(", ")}.`,
  );
  const onError = (error: Error): unknown => hasCode(error, "conflict") && impact.refetch();
  return (
    <FormDialog
      wide
      title={`Deploy the newest revision of ${app}`}
      description="New Runs use it. Runs that have begun keep the revision that they began with."
      action="Deploy"
      change={{ isPending: deploy.isPending || impact.isFetching, error: deploy.error }}
      onSubmit={() => deploy.mutate(undefined, { onSuccess: onClose, onError })}
      onClose={onClose}
    >
      <RevisionImpact rollout={rollout} verb="Deploy" />
    </FormDialog>
  );
}
