import { Minus, Pencil, Play, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { TONES } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import { formatNumber } from "@/components/ui/format";
import type { QueuedPlan, ReviewStep } from "@/lib/plans/views/schemas";

type Kind = ReviewStep["kind"];

/** What is hardest to take back comes first. */
export const KIND_ORDER: readonly Kind[] = ["delete", "action", "update", "create"];

const KINDS = {
  delete: { icon: Minus, tone: "danger", one: "delete", many: "deletes" },
  action: { icon: Play, tone: "accent", one: "action", many: "actions" },
  update: { icon: Pencil, tone: "warning", one: "update", many: "updates" },
  create: { icon: Plus, tone: "success", one: "create", many: "creates" },
} as const;

export function KindSymbol({ kind }: { kind: Kind }): ReactNode {
  const { icon: Icon, tone } = KINDS[kind];
  return (
    <span className={cn("inline-grid size-4.5 shrink-0 place-items-center rounded", TONES[tone])}>
      <Icon className="size-2.5" strokeWidth={3} />
    </span>
  );
}

/** "1 delete, 12 updates", with symbols. `brief` leaves the words to screen readers. */
export function Totals({ totals, brief }: { totals: QueuedPlan["totals"]; brief?: boolean }): ReactNode {
  return (
    <span
      className={cn(
        "inline-flex flex-wrap items-center gap-y-1 tabular-nums",
        brief ? "gap-x-2.5" : "gap-x-5 font-medium",
      )}
    >
      {KIND_ORDER.filter((kind) => totals[kind] > 0).map((kind) => {
        const word = totals[kind] === 1 ? KINDS[kind].one : KINDS[kind].many;
        return (
          <span key={kind} title={brief ? word : undefined} className="relative inline-flex items-center gap-1.5">
            <KindSymbol kind={kind} />
            <span>
              {formatNumber(totals[kind])} <span className={cn(brief && "sr-only")}>{word}</span>
            </span>
          </span>
        );
      })}
    </span>
  );
}
