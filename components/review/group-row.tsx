import type { ReactNode } from "react";
import { KindSymbol } from "@/components/plans/kinds";
import type { StepNotes } from "@/components/plans/use-step-notes";
import { Checkbox } from "@/components/ui/field";
import { formatNumber, plural } from "@/components/ui/format";
import type { Review } from "@/lib/plans/views/schemas";
import { operationName, operationOf } from "@/lib/plans/words/step-words";
import { SharedEffect } from "./batch-lines";
import { Disclosure } from "./disclosure";
import type { Group } from "./groups";
import type { Reviewing } from "./use-reviewing";

type Props = {
  plan: Review;
  group: Group;
  notes: StepNotes;
  reviewing: Reviewing;
  open: boolean;
  onToggle: () => void;
  onExclude?: () => void;
};

/** Heads the Steps of one operation, and says once what they all do. */
export function GroupRow({ plan, group, notes, reviewing, open, onToggle, onExclude }: Props): ReactNode {
  const { first, steps, shared, varies } = group;
  const operation = operationOf(plan.operations, first);
  const name = operationName(first, operation);
  const records = plural(steps.length, "record");
  const leftOut = steps.filter((step) => reviewing.leftOut.has(step.index)).length;
  return (
    <div className="flex items-start gap-2 bg-subtle py-2 pr-2 pl-4">
      {onExclude && (
        <Checkbox
          aria-label={`Include ${name}, ${records}`}
          checked={leftOut < steps.length}
          ref={(box) => {
            if (box) box.indeterminate = leftOut > 0 && leftOut < steps.length;
          }}
          onChange={onExclude}
        />
      )}
      <div className="flex min-w-0 flex-1 flex-wrap items-start gap-x-4 gap-y-1 py-0.5">
        <h2 className="flex items-center gap-2 font-semibold">
          <KindSymbol kind={first.kind} />
          {name}
        </h2>
        {shared.map((line) => (
          <p key={line.field} className="wrap-anywhere min-w-0">
            <SharedEffect plan={plan} line={line} notes={notes} />
          </p>
        ))}
        <span className="text-muted">
          {records}
          {varies &&
            steps.length > 1 &&
            (shared.length > 0 ? ", with other values of their own" : ", with various values")}
          {leftOut > 0 && `, ${formatNumber(leftOut)} left out`}
        </span>
      </div>
      <Disclosure label={`Steps of ${name}, ${records}`} open={open} onToggle={onToggle} />
    </div>
  );
}
