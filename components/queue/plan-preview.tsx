import type { ReactNode } from "react";
import { ChangeList } from "@/components/diff/change-list";
import { Aside } from "@/components/diff/value";
import { Claim } from "@/components/plans/claim";
import { ErasedFields } from "@/components/plans/erased";
import { KIND_ORDER, KindSymbol } from "@/components/plans/kinds";
import { LeftOutNotice } from "@/components/plans/left-out-list";
import { StepWarnings } from "@/components/plans/step-warnings";
import { useStepNotes } from "@/components/plans/use-step-notes";
import { plural } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { VisibleText } from "@/components/ui/visible-text";
import type { Review, ReviewStep } from "@/lib/plans/views/schemas";
import { linesOf, operationName, operationOf, placeOf, recordName } from "@/lib/plans/words/step-words";

const PREVIEWED_STEPS = 5;

function includedSteps(plan: Review): ReviewStep[] {
  const steps = plan.steps.filter((step) => step.status !== "excluded");
  return steps.sort((a, b) => KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind));
}

/** Only a Plan that the preview shows whole can be approved from a list. One with every Step left out cannot be at all. */
export function fitsPreview(plan: Review, mostSteps: number = PREVIEWED_STEPS): boolean {
  const { length } = includedSteps(plan);
  return length > 0 && length <= mostSteps;
}

export function PlanPreview({ plan, mostSteps }: { plan: Review; mostSteps?: number }): ReactNode {
  const steps = includedSteps(plan);
  const excluded = plan.steps.length - steps.length;
  return (
    <div className="flex flex-col gap-3">
      {plan.reason && <Claim reason={plan.reason} />}
      <LeftOutNotice plan={plan} />
      {excluded > 0 && (
        <Notice>
          {plural(excluded, "Step")} {excluded === 1 ? "is" : "are"} left out, and will not be sent. The Plan's page
          shows {excluded === 1 ? "it" : "them"}.
        </Notice>
      )}
      {fitsPreview(plan, mostSteps) ? (
        <StepCards plan={plan} steps={steps} />
      ) : (
        steps.length > 0 && (
          <p className="text-muted">
            {plural(steps.length, "Step")} are too many to show here. Open the Plan to review them.
          </p>
        )
      )}
    </div>
  );
}

export function StepCards({ plan, steps }: { plan: Review; steps: readonly ReviewStep[] }): ReactNode {
  const notes = useStepNotes(plan);
  return steps.map((step) => {
    const operation = operationOf(plan.operations, step);
    const words = { labels: operation?.labels, names: notes.names.get(step.index) };
    const warning = notes.warnings.get(step.index);
    return (
      <div key={step.index} className="flex flex-col gap-2 rounded-md border bg-surface p-3">
        <p className="flex items-center gap-2">
          {plan.steps.length > 1 && <span className="text-muted text-xs tabular-nums">{step.index + 1}</span>}
          <KindSymbol kind={step.kind} />
          <span className="wrap-anywhere">
            <span className="text-muted">{operationName(step, operation)} · </span>
            <VisibleText text={recordName(step)} />
            <span className="text-muted"> in {placeOf(plan.operations, step).join(", ")}</span>
          </span>
        </p>
        {step.values_erased ? (
          <ErasedFields step={step} labels={words.labels} />
        ) : step.values_hidden ? (
          <Aside>You may not read these values.</Aside>
        ) : (
          <ChangeList changes={linesOf(step)} {...words} />
        )}
        {step.odd && <Notice tone="warning" title={<VisibleText text={step.odd} />} />}
        {warning && <StepWarnings warning={warning} {...words} />}
      </div>
    );
  });
}
