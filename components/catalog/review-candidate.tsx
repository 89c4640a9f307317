import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { RevisionImpact } from "@/components/connect/revision-impact";
import { useRollout } from "@/components/connect/use-rollout";
import { FaultSummary } from "@/components/forms/faults";
import { useChange } from "@/components/forms/use-apply";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Dialog, DialogFooter } from "@/components/ui/dialog";
import { Form } from "@/components/ui/form";
import type { Candidate } from "@/lib/catalog/check-contract";
import { Differences } from "./differences";
import { shortHash } from "./marks";
import { Reasons } from "./operation-list";

type Props = { candidate: Candidate; url: string | undefined; onBack: () => void; onClose: () => void };

function wordsFor({ name, revision, replaces }: Candidate): { title: string; description: string; action: string } {
  if (replaces === null)
    return {
      title: `Add ${name}`,
      description: "It has no faults. Agents can be given these operations.",
      action: "Add App",
    };
  if (replaces === revision)
    return { title: `${name} is up to date`, description: "This is the revision in use.", action: "Done" };
  const description = `Revision ${shortHash(revision)} would replace ${shortHash(replaces)}.`;
  return { title: `Review the changes to ${name}`, description, action: "Save revision" };
}

export function ReviewCandidate({ candidate, url, onBack, onClose }: Props): ReactNode {
  const { key, contract_json, revision, replaces } = candidate;
  const tenant = useTenant();
  const router = useRouter();
  const isChange = replaces !== null && replaces !== revision;
  const rollout = useRollout({ contractJson: isChange ? contract_json : undefined });
  const { deploy, grant } = rollout;
  const save = useChange(
    () => tenant.api("POST /apps").send({ contract_json, replaces, source_url: url, deploy, grant }),
    replaces === revision ? undefined : `${candidate.name} is saved.`,
  );
  const isBusy = save.isPending || rollout.impact.isLoading;
  const { action, ...words } = wordsFor(candidate);
  const supported = candidate.resources.map((each) => ({
    key: each.key,
    reason: each.supported.join(", ") || "No operation",
  }));
  const leftOut = candidate.left_out.map((each) => ({ ...each, reason: `Left out. ${each.reason}` }));

  function finish(): void {
    onClose();
    router.push(`${tenant.base}/apps/${key}`);
  }

  return (
    <Dialog open wide onOpenChange={onClose} {...words}>
      <Form onSubmit={() => isBusy || save.mutate(undefined, { onSuccess: finish })}>
        {replaces === null && (
          <Card>
            <Reasons reasons={[...supported, ...leftOut]} />
          </Card>
        )}
        {isChange && (
          <>
            <RevisionImpact rollout={rollout} />
            <Card>
              <Differences differences={candidate.differences} />
            </Card>
          </>
        )}
        <FaultSummary error={save.error} />
        <DialogFooter>
          <Button onClick={onBack}>Back</Button>
          <Button type="submit" variant="primary" busy={isBusy}>
            {action}
          </Button>
        </DialogFooter>
      </Form>
    </Dialog>
  );
}
