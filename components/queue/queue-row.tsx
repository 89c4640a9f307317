import Link from "next/link";
import { type ReactNode, useEffect, useRef } from "react";
import { useTenant } from "@/components/api/tenant";
import { Totals } from "@/components/plans/kinds";
import { PlanBadge, TimeLeft } from "@/components/plans/status";
import { Badge } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import { Checkbox } from "@/components/ui/field";
import { plural } from "@/components/ui/format";
import { RelativeTime } from "@/components/ui/relative-time";
import { VisibleText, visible } from "@/components/ui/visible-text";
import type { QueuedPlan } from "@/lib/plans/views/schemas";

type Props = { plan: QueuedPlan; current: boolean; selected: boolean; onSelect?: () => void; children: ReactNode };

export function QueueRow({ plan, current, selected, onSelect, children }: Props): ReactNode {
  const { base, me } = useTenant();
  const link = useRef<HTMLAnchorElement>(null);
  useEffect(() => {
    if (!current) return;
    link.current?.focus({ preventScroll: true });
    link.current?.scrollIntoView({ block: "nearest" });
  }, [current]);

  return (
    <li className={cn(current && "bg-subtle shadow-[inset_2px_0_var(--color-accent)]")}>
      <div
        className={cn(
          "relative flex items-start gap-2 px-4 py-2.5 hover:bg-subtle sm:items-center",
          selected && "bg-accent-soft hover:bg-accent-soft",
        )}
      >
        {onSelect && (
          <Checkbox
            aria-label={`Select ${visible(plan.title)}`}
            className="relative z-1"
            checked={selected}
            onChange={onSelect}
          />
        )}
        <div className="flex min-w-0 flex-1 gap-x-5 gap-y-1.5 max-sm:flex-col sm:items-center">
          <div className="min-w-0 flex-1">
            <Link
              ref={link}
              href={`${base}/plans/${plan.id}`}
              prefetch={false}
              className={cn(
                "wrap-anywhere line-clamp-2 w-fit scroll-mt-8 scroll-mb-72 rounded-sm font-medium after:absolute after:inset-0 sm:line-clamp-1",
                current && "outline-none",
              )}
            >
              <VisibleText text={plan.title} />
            </Link>
            <p className="text-muted text-xs leading-5 sm:truncate">
              {plan.agent} for {plan.principal}
              {plan.customer && ` (${plan.customer})`} · {plan.apps.join(", ")} ·{" "}
              <RelativeTime time={plan.created_at} />
            </p>
          </div>
          <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-xs">
            {plan.approval === "awaiting" && plan.approved_by.length > 0 && (
              <Badge tone="success">
                {plan.approved_by.includes(me.email) ? "You approved" : plural(plan.approved_by.length, "approval")}
              </Badge>
            )}
            {(["unknown", "stale"] as const).map(
              (status) =>
                plan.counts[status] && (
                  <Badge key={status} tone="warning">
                    {plan.counts[status]} {status}
                  </Badge>
                ),
            )}
            {plan.private && <Badge>Private</Badge>}
            {plan.origin !== "agent" && <Badge>{plan.origin === "undo" ? "Undo" : "Proposed again"}</Badge>}
            <Totals totals={plan.totals} brief />
            <span className="ml-auto text-right text-muted sm:w-20">
              {plan.approval === "awaiting" ? <TimeLeft until={plan.expires_at} /> : <PlanBadge plan={plan} />}
            </span>
          </div>
        </div>
      </div>
      {children}
    </li>
  );
}
