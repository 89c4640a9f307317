import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import type { Pages } from "@/components/api/use-pages";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { cn } from "@/components/ui/cn";
import { plural } from "@/components/ui/format";
import { KeyHints } from "@/components/ui/key-hints";
import { LoadMore } from "@/components/ui/load-more";
import { useKeys } from "@/components/ui/use-keys";
import type { QueuedPlan } from "@/lib/plans/views/schemas";
import { BulkDecision } from "./bulk-decision";
import { QueueRow } from "./queue-row";
import { Triage } from "./triage";

const HINTS = { "j k": "move and preview", "↵": "open", a: "approve", r: "reject", x: "select", "/": "search" };

export function QueueList({ plans, pages }: { plans: readonly QueuedPlan[]; pages: Pages<QueuedPlan> }): ReactNode {
  const { base } = useTenant();
  const router = useRouter();
  // By id, so that a Plan that arrives does not slide under the cursor.
  const [cursorId, setCursorId] = useState<string | null>(null);
  const [selectedIds, setSelectedIds] = useState<readonly string[]>([]);
  const [deciding, setDeciding] = useState<readonly QueuedPlan[] | null>(null);

  const at = plans.findIndex((plan) => plan.id === cursorId);
  const current = plans[at];
  const isSelectable = (plan: QueuedPlan): boolean => plan.approval === "awaiting" && plan.may_decide;
  const selected = plans.filter((plan) => selectedIds.includes(plan.id) && isSelectable(plan));

  function move(by: 1 | -1): void {
    const next = at < 0 ? plans[0] : plans[at + by];
    if (next) setCursorId(next.id);
    else if (by > 0 && pages.hasMore) pages.loadMore();
  }

  function moveOnFrom(decided: QueuedPlan): void {
    const next = plans[at + 1] ?? plans[at - 1];
    setCursorId((id) => (id === decided.id ? (next?.id ?? null) : id));
  }

  function toggle(id: string): void {
    setSelectedIds((ids) => (ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]));
  }

  useKeys({
    j: () => move(1),
    k: () => move(-1),
    x: current && (() => toggle(current.id)),
    o: current && (() => router.push(`${base}/plans/${current.id}`)),
    a: selected.length > 0 ? () => setDeciding(selected) : undefined,
    r: selected.length > 0 ? () => setDeciding(selected) : undefined,
    Escape: () => (selected.length > 0 ? setSelectedIds([]) : setCursorId(null)),
  });

  return (
    <>
      <Card className={cn(pages.outdated && "opacity-70")}>
        <ul aria-label="Plans" className="divide-y">
          {plans.map((plan) => (
            <QueueRow
              key={plan.id}
              plan={plan}
              current={plan === current}
              selected={selected.includes(plan)}
              onSelect={isSelectable(plan) ? () => toggle(plan.id) : undefined}
            >
              {plan === current && (
                <Triage id={plan.id} active={selected.length === 0} onDecided={() => moveOnFrom(plan)} />
              )}
            </QueueRow>
          ))}
        </ul>
        <LoadMore pages={pages} />
      </Card>
      <KeyHints hints={HINTS} />
      {selected.length > 0 && (
        <div className="sticky bottom-4 z-10 mx-auto flex items-center gap-2 rounded-lg border bg-raised py-1.5 pr-1.5 pl-3 shadow-pop">
          <span className="font-medium">{selected.length} selected</span>
          <Button variant="ghost" onClick={() => setSelectedIds(plans.map((plan) => plan.id))}>
            All
          </Button>
          <Button variant="ghost" onClick={() => setSelectedIds([])}>
            Clear
          </Button>
          <Button variant="primary" onClick={() => setDeciding(selected)}>
            Decide {plural(selected.length, "Plan")}…
          </Button>
        </div>
      )}
      {deciding && <BulkDecision plans={deciding} onClose={() => setDeciding(null)} />}
    </>
  );
}
