import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { RevisionImpact } from "@/components/connect/revision-impact";
import { useRollout } from "@/components/connect/use-rollout";
import { FaultSummary } from "@/components/forms/faults";
import { useChange } from "@/components/forms/use-apply";
import { Button } from "@/components/ui/button";
import { Card, CardHeader } from "@/components/ui/card";
import { Dialog, DialogFooter } from "@/components/ui/dialog";
import { Form } from "@/components/ui/form";
import { plural } from "@/components/ui/format";
import { QueryState } from "@/components/ui/query-state";
import type { CorrectionView } from "@/lib/catalog/corrections";

type DialogProps = { correction: CorrectionView; onClose: () => void };

function CorrectionDialog({ correction, onClose }: DialogProps): ReactNode {
  const { id, app_name, message } = correction;
  const { api } = useTenant();
  // Fetched once, so that what is saved is what the impact was shown for.
  const preview = useQuery({
    queryKey: ["correction", id],
    queryFn: () => api("POST /corrections/preview").send({ id }),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
  const rollout = useRollout({ contractJson: preview.data?.contract_json });
  const { deploy, grant } = rollout;
  const save = useChange(
    (corrected: NonNullable<typeof preview.data>) => api("POST /apps").send({ ...corrected, deploy, grant }),
    `The Contract of ${app_name} is corrected.`,
  );
  const isBusy = save.isPending || rollout.impact.isLoading;
  return (
    <Dialog open wide onOpenChange={onClose} title={`Correct the Contract of ${app_name}`} description={message}>
      <QueryState query={preview}>
        {(corrected) => (
          <Form onSubmit={() => isBusy || save.mutate(corrected, { onSuccess: onClose })}>
            <RevisionImpact rollout={rollout} />
            <p className="text-muted">
              {deploy.length > 0
                ? "New Runs of the deployed agents use the correction. Plans that were already proposed stay as they are."
                : "Agents keep their present revision until you deploy them."}{" "}
              If you keep this Contract in a file, export it afterwards, or your next apply will undo this.
            </p>
            <FaultSummary error={save.error} />
            <DialogFooter>
              <Button onClick={onClose}>Cancel</Button>
              <Button type="submit" variant="primary" busy={isBusy}>
                Save revision
              </Button>
            </DialogFooter>
          </Form>
        )}
      </QueryState>
    </Dialog>
  );
}

/** The changes to Contracts that would explain recent mismatches and refusals. Nothing while there are none. */
export function Corrections(): ReactNode {
  const { api, base, can } = useTenant();
  const corrections = useApi(api("GET /corrections"), { refetchInterval: 30_000 }).data?.corrections ?? [];
  const [open, setOpen] = useState<CorrectionView | null>(null);
  const mayApply = can("config.apply");
  return (
    <>
      {corrections.length > 0 && (
        <Card>
          <CardHeader
            title="Suggested corrections"
            description={`Recent Steps suggest that a Contract misses a habit of its App.${mayApply ? "" : " An owner can correct it."}`}
          />
          <ul aria-label="Suggested corrections" className="divide-y">
            {corrections.map((each) => (
              <li key={each.id} className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-2">
                <div className="wrap-anywhere min-w-0 flex-1 basis-64">
                  <p>{each.message}</p>
                  <p className="text-muted">
                    {each.resource_title && `${each.resource_title} · `}
                    <Link href={`${base}/plans/${each.plan_id}`} className="text-accent underline">
                      Seen in {plural(each.steps, "Step")}
                    </Link>
                  </p>
                </div>
                {mayApply && <Button onClick={() => setOpen(each)}>Review…</Button>}
              </li>
            ))}
          </ul>
        </Card>
      )}
      {open && <CorrectionDialog correction={open} onClose={() => setOpen(null)} />}
    </>
  );
}
