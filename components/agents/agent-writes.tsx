import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi, useRefresh } from "@/components/api/use-api";
import { usePages } from "@/components/api/use-pages";
import { useUrlFilters } from "@/components/api/use-url-filters";
import type { OpenDialog } from "@/components/listing/use-dialogs";
import { BulkDecision } from "@/components/queue/bulk-decision";
import { Button } from "@/components/ui/button";
import { Card, CardHeader } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Field, Input } from "@/components/ui/field";
import { formatNumber, plural } from "@/components/ui/format";
import { LoadMore } from "@/components/ui/load-more";
import { FormError, Notice } from "@/components/ui/notice";
import { QueryState } from "@/components/ui/query-state";
import type { AgentView } from "@/lib/admin/views/agents";
import type { QueuedPlan } from "@/lib/plans/views/schemas";
import { useUndoWrites } from "./use-undo-writes";
import { WrittenPlanRow } from "./written-plan-row";

const DAY_MS = 86_400_000;
const POLL = { refetchInterval: 3000 };
/** An Undo with more Steps is reviewed on its own page. */
const PREVIEWED_STEPS = 100;

/** As a `datetime-local` input holds it. */
function localTimeOf(time: Date): string {
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** The chosen time, which the address keeps, and its control. Until one is chosen it is a day ago. */
function useSince(): [since: string, control: (disabled: boolean) => ReactNode] {
  const [dayAgo] = useState(() => new Date(localTimeOf(new Date(Date.now() - DAY_MS))));
  const [filters, change] = useUrlFilters({ since: "" });
  const time = Number.isNaN(Date.parse(filters.since)) ? dayAgo : new Date(filters.since);
  const control = (disabled: boolean): ReactNode => (
    <Field label="Written since" className="w-fit">
      <Input
        type="datetime-local"
        max="9999-12-31T23:59"
        disabled={disabled}
        defaultValue={localTimeOf(time)}
        onChange={({ target }) => target.value && change({ since: new Date(target.value).toISOString() })}
        // One that was cleared, or left half typed, goes back to the time that the list is for.
        onBlur={({ target }) => Object.assign(target, { value: localTimeOf(time) })}
      />
    </Field>
  );
  return [time.toISOString(), control];
}

function needsVote({ approval, counts, approved_by, may_decide }: QueuedPlan, email: string): boolean {
  return approval === "awaiting" && may_decide && counts.pending !== undefined && !approved_by.includes(email);
}

/** What an agent wrote since some time, and the way to take all of it back. */
export function AgentWrites({ agent, open }: { agent: AgentView; open: OpenDialog }): ReactNode {
  const { api, me } = useTenant();
  const refresh = useRefresh();
  const [since, sinceControl] = useSince();
  const list = api("GET /agents/{agent}/writes", { agent: agent.name, since });
  const pages = usePages(list, "plans", POLL);
  const total = useApi(api("GET /agents/{agent}/writes", { agent: agent.name, since, limit: 1 }), POLL).data?.total;
  const { making, passed, refusals } = useUndoWrites(list);
  const plans = pages.data ?? [];
  const awaiting = plans.flatMap(({ undo }) => (undo && needsVote(undo, me.email) ? [undo] : []));
  const mayMake = pages.hasMore || plans.some(({ id, undoable }) => undoable > 0 && !refusals.has(id));

  const review = (onClose: () => void): ReactNode => (
    <BulkDecision
      plans={awaiting}
      mostSteps={PREVIEWED_STEPS}
      onClose={() => {
        onClose();
        void refresh(list.path);
      }}
    />
  );
  const actions = (
    <>
      {(mayMake || making.isPending) && (
        <Button
          variant={awaiting.length > 0 ? "secondary" : "primary"}
          busy={making.isPending}
          disabled={pages.outdated}
          onClick={() => making.mutate()}
        >
          {making.isPending && total
            ? `Making Undo Plans: ${formatNumber(passed)} of ${formatNumber(total.plans)}`
            : "Make Undo Plans"}
        </Button>
      )}
      {awaiting.length > 0 && !making.isPending && (
        <Button variant="primary" disabled={pages.outdated} onClick={() => open(review)}>
          Review {plural(awaiting.length, "Undo Plan")}
        </Button>
      )}
    </>
  );

  return (
    <div className="flex flex-col gap-3">
      {sinceControl(making.isPending)}
      {!agent.disabled && plans.length > 0 && (
        <Notice>The agent is enabled, so it can write more while you undo this.</Notice>
      )}
      <FormError error={making.error} />
      <Card>
        <QueryState query={pages}>
          {(written) =>
            written.length === 0 ? (
              <EmptyState title="No writes since then">Choose an earlier time.</EmptyState>
            ) : (
              <>
                <CardHeader
                  title={total ? `${plural(total.steps, "write")} in ${plural(total.plans, "Plan")}` : "Writes"}
                  description="Each Plan gets an Undo of its own, which runs once it is approved."
                  actions={actions}
                />
                <ul aria-label="Plans that wrote" className="divide-y">
                  {written.map((plan) => (
                    <WrittenPlanRow key={plan.id} plan={plan} refusal={refusals.get(plan.id)} />
                  ))}
                </ul>
                <LoadMore pages={pages} />
              </>
            )
          }
        </QueryState>
      </Card>
    </div>
  );
}
