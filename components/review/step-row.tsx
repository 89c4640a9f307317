import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { ChangeList } from "@/components/diff/change-list";
import { ErasedFields } from "@/components/plans/erased";
import { KindSymbol } from "@/components/plans/kinds";
import { StepBadge } from "@/components/plans/status";
import type { StepNotes } from "@/components/plans/use-step-notes";
import { Badge } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import { Checkbox, Input } from "@/components/ui/field";
import { VisibleText, visible } from "@/components/ui/visible-text";
import type { Review, ReviewStep, StepWarning } from "@/lib/plans/views/schemas";
import { linesOf, operationName, operationOf, placeOf, recordName } from "@/lib/plans/words/step-words";
import { Disclosure } from "./disclosure";
import { StepDetails } from "./step-details";
import type { Reviewing } from "./use-reviewing";

function warningLabel(step: ReviewStep, warning: StepWarning | undefined): string | null {
  if (step.mismatches.length > 0) return "Differs";
  if (step.status === "pending" && step.error) return "Held";
  if (!warning) return null;
  if (warning.gone || warning.drift.length > 0) return warning.gone ? "Gone" : "Changed";
  if (warning.changed_since.length > 0) return "Changed since";
  if (warning.unchecked) return "Not checked";
  return warning.other_plans.length > 0 ? "In another Plan" : null;
}

type Props = {
  plan: Review;
  step: ReviewStep;
  notes: StepNotes;
  reviewing: Reviewing;
  /** A group's heading above it names its operation. */
  grouped: boolean;
  /** The Plan's summary says this much of where it is. */
  commonPlace: readonly string[];
  open: boolean;
  onToggle: () => void;
  onExclude?: () => void;
  onEdit?: (step: ReviewStep) => void;
};

export function StepRow({
  plan,
  step,
  notes,
  reviewing,
  grouped,
  commonPlace,
  open,
  onToggle,
  onExclude,
  onEdit,
}: Props): ReactNode {
  const operation = operationOf(plan.operations, step);
  const number = step.index + 1;
  const leftOut = reviewing.leftOut.has(step.index);
  const cause = reviewing.leftOut.get(step.index) ?? null;
  const warning = warningLabel(step, notes.warnings.get(step.index));
  const place = placeOf(plan.operations, step).filter((part) => !commonPlace.includes(part));
  const asksWhy = onExclude && leftOut && cause === null;

  return (
    <div className="flex items-start gap-2 py-2 pr-2 pl-4">
      {onExclude && (
        <Checkbox
          aria-label={`Include Step ${number}: ${visible(recordName(step))}`}
          checked={!leftOut}
          disabled={cause !== null}
          onChange={onExclude}
        />
      )}
      <div className="flex min-w-0 flex-1 flex-col gap-2 py-0.5">
        <div className="flex flex-wrap items-start gap-x-4 gap-y-1">
          <p className={cn("flex min-w-36 items-start gap-2", open ? "flex-1" : "max-lg:flex-1 lg:w-[32%]")}>
            {plan.steps.length > 1 && (
              <span className="min-w-6 shrink-0 text-muted text-xs tabular-nums leading-5">{number}</span>
            )}
            {!grouped && <KindSymbol kind={step.kind} />}
            <span className={cn("wrap-anywhere overflow-clip", leftOut && "text-muted line-through")}>
              {!grouped && <span className="text-muted">{operationName(step, operation)} · </span>}
              <span className="font-medium">
                <VisibleText text={recordName(step)} />
              </span>
              {step.id !== null && step.target_label && <span className="text-muted"> #{visible(step.id)}</span>}
              {place.length > 0 && <span className="text-muted"> in {place.join(", ")}</span>}
            </span>
          </p>
          {!open && (
            <div className="min-w-0 flex-1 empty:hidden max-lg:order-last max-lg:basis-full max-lg:pl-8">
              {step.values_erased && <ErasedFields step={step} labels={operation?.labels} />}
              {step.kind !== "delete" && (
                <ChangeList
                  brief
                  changes={linesOf(step)}
                  labels={operation?.labels}
                  names={notes.names.get(step.index)}
                />
              )}
            </div>
          )}
          <div className="ml-auto flex flex-wrap justify-end gap-1 empty:hidden">
            {step.edited && <Badge tone="accent">Edited</Badge>}
            {warning && (
              <Badge tone="warning">
                <TriangleAlert />
                {warning}
              </Badge>
            )}
            {leftOut ? (
              <StepBadge status="excluded" />
            ) : (
              plan.approval !== "awaiting" && <StepBadge status={step.status} />
            )}
          </div>
        </div>
        {step.odd && (
          <p className="wrap-anywhere font-medium text-warning">
            <VisibleText text={step.odd} />
          </p>
        )}
        {cause !== null && <p className="text-muted">It depends on Step {cause + 1}, which is left out.</p>}
        {asksWhy && (
          <Input
            type="text"
            aria-label={`Why Step ${number} is left out`}
            placeholder="Tell the agent why (optional)"
            maxLength={5000}
            value={reviewing.draft.get(step.index)?.comment ?? step.comment ?? ""}
            onChange={(event) => reviewing.comment(step.index, event.target.value)}
            onKeyDown={(event) => ["Enter", "Escape"].includes(event.key) && event.currentTarget.closest("li")?.focus()}
          />
        )}
        {step.comment && !asksWhy && (
          <p className="wrap-anywhere">
            <span className="text-muted">Reviewer: </span>
            <VisibleText text={step.comment} />
          </p>
        )}
        {!open && step.error && step.status !== "skipped" && (
          <p className="wrap-anywhere text-muted">
            <VisibleText text={step.error.detail} />
          </p>
        )}
        {open && <StepDetails plan={plan} step={step} notes={notes} onEdit={onEdit} />}
      </div>
      <Disclosure label={`Details of Step ${number}`} open={open} onToggle={onToggle} />
    </div>
  );
}
