import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { tenantPath } from "@/components/api/routes";
import { useTenant } from "@/components/api/tenant";
import { useRefresh } from "@/components/api/use-api";
import { FaultSummary } from "@/components/forms/faults";
import { useChange } from "@/components/forms/use-apply";
import { Button } from "@/components/ui/button";
import { Dialog, DialogFooter } from "@/components/ui/dialog";
import { plural, shortPlanName } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { Skeleton } from "@/components/ui/skeleton";
import { visible } from "@/components/ui/visible-text";
import type { Erased, Erasure } from "@/lib/retention/erase";
import { amountOf, eraseAll, UNFINISHED, WHY_KEPT } from "@/lib/retention/words";

const MOST_LISTED = 20;

function subjectOf({ record, customer }: Erasure): string {
  if (record) return visible(`${record.resource} #${record.id} in ${record.connection}`);
  return customer === undefined ? "this Plan" : `the customer ${visible(customer)}`;
}

function Kept({ kept }: Pick<Erased, "kept">): ReactNode {
  const { base } = useTenant();
  if (kept.length === 0) return null;
  return (
    <Notice tone="warning" title={`Values remain in ${plural(kept.length, "Plan")}, until you erase again`}>
      <ul>
        {kept.slice(0, MOST_LISTED).map(({ plan_id, reason }, at) => (
          <li key={plan_id ?? at}>
            {plan_id ? (
              <Link href={`${base}/plans/${plan_id}`} prefetch={false} className="link">
                {shortPlanName(plan_id)}
              </Link>
            ) : (
              "A Plan that you may not read"
            )}
            : {WHY_KEPT[reason]}
          </li>
        ))}
        {kept.length > MOST_LISTED && <li>And {plural(kept.length - MOST_LISTED, "more Plan")}.</li>}
      </ul>
    </Notice>
  );
}

function Preview({ erasure, found }: { erasure: Erasure; found: Erased }): ReactNode {
  const amount = amountOf(found);
  return (
    <p>
      {amount
        ? `This erases ${amount}, with all of each Plan's reasons and comments. It cannot be taken back, and those Steps can then be neither undone nor proposed again.`
        : "Nothing was found that can be erased now."}
      {erasure.record && " Plans that are private to others are not counted here, and are erased too."}
    </p>
  );
}

/** Shows what an erasure covers, carries it out, and says what remains. */
export function EraseDialog({ erasure, onClose }: { erasure: Erasure; onClose: () => void }): ReactNode {
  const { api, slug } = useTenant();
  const trial = useQuery({
    queryKey: ["dry run", slug, erasure],
    queryFn: () => api("POST /erase", { dry_run: "true" }).send(erasure),
    gcTime: 0,
  });
  const erase = useChange(() => eraseAll(() => api("POST /erase").send(erasure)));
  const refresh = useRefresh();
  const start = (): void => erase.mutate(undefined, { onError: () => refresh(`${tenantPath(slug)}/`) });
  const done = erase.data;
  const found = done ?? trial.data;
  const mayErase = !done && found && (erase.isError || amountOf(found) !== null || erasure.record !== undefined);
  return (
    <Dialog open onOpenChange={onClose} title={`Erase the values of ${subjectOf(erasure)}`}>
      <div className="flex flex-col gap-3">
        {trial.isPending && <Skeleton className="w-48" />}
        {done && (
          <Notice
            role="status"
            tone={amountOf(done) ? "success" : "neutral"}
            title={`Erased ${amountOf(done) ?? "nothing"}.`}
          />
        )}
        {!done && !erase.isError && found && <Preview erasure={erasure} found={found} />}
        {found && <Kept kept={found.kept} />}
        {erase.isIdle && <FaultSummary error={trial.error} title="Nothing was erased" />}
        {erase.isError && (
          <Notice tone="danger" role="alert" title="The erasure did not finish">
            <p>{erase.error.message}</p>
            <p>{UNFINISHED}</p>
          </Notice>
        )}
        <DialogFooter>
          <Button onClick={onClose}>{mayErase && erase.isIdle ? "Cancel" : "Close"}</Button>
          {mayErase && (
            <Button variant="danger" busy={erase.isPending} onClick={start}>
              Erase
            </Button>
          )}
        </DialogFooter>
      </div>
    </Dialog>
  );
}
