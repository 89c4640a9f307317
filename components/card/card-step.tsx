import type { ReactNode } from "react";
import { ChangeList } from "@/components/diff/change-list";
import { Aside } from "@/components/diff/value";
import { Claim } from "@/components/plans/claim";
import { ErasedFields } from "@/components/plans/erased";
import { KindSymbol } from "@/components/plans/kinds";
import { StepBadge, stepCountOf } from "@/components/plans/status";
import { StepFindings } from "@/components/plans/step-findings";
import { Badge } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import { plural } from "@/components/ui/format";
import { VisibleText, visible } from "@/components/ui/visible-text";
import type { CardWords } from "@/lib/plans/views/card-words";
import type { PlanView, StepView } from "@/lib/plans/views/schemas";
import { linesOf, type NamedStep, operationName, operationOf, placeOf, recordName } from "@/lib/plans/words/step-words";

const STANDARD_KINDS = ["create", "update", "delete"] as const;

function named(view: StepView, { names }: CardWords): NamedStep {
  return {
    ...view,
    kind: STANDARD_KINDS.find((kind) => view.operation.endsWith(`.${kind}`)) ?? "action",
    names: names[view.index] ?? { fields: {}, parents: {}, incomplete: true },
  };
}

export function CardStep({ plan, view, words }: { plan: PlanView; view: StepView; words: CardWords }): ReactNode {
  const step = named(view, words);
  const operation = operationOf(words.operations, step);
  const wording = { labels: operation?.labels, names: step.names.fields };
  const place = placeOf(words.operations, step);
  const isLeftOut = step.status === "excluded";
  // A Step that is too large for a result comes with nulls in place of its values, which must not pass for values.
  const findings = step.left_out ? { ...step, mismatches: [] } : step;
  return (
    <li className="flex flex-col gap-2 py-3">
      <div className="flex items-start gap-2">
        {stepCountOf(plan) > 1 && <span className="text-muted text-xs tabular-nums leading-5">{step.index + 1}</span>}
        <KindSymbol kind={step.kind} />
        <p className={cn("wrap-anywhere min-w-0 flex-1 overflow-clip", isLeftOut && "text-muted line-through")}>
          <span className="text-muted">{visible(operationName(step, operation))} · </span>
          <span className="font-medium">
            <VisibleText text={recordName(step)} />
          </span>
          {step.id !== null && step.target_label && <span className="text-muted"> #{visible(step.id)}</span>}
          {place.length > 0 && <span className="text-muted"> in {place.join(", ")}</span>}
        </p>
        {step.edited && <Badge tone="accent">Edited</Badge>}
        {(isLeftOut || plan.approval === "approved" || step.status === "succeeded") && (
          <StepBadge status={step.status} />
        )}
      </div>
      {step.values_erased && <ErasedFields step={step} labels={wording.labels} />}
      {step.values_hidden && !step.values_erased && (
        <Aside>Its values are shown only with the Resource's read permission.</Aside>
      )}
      {step.left_out && <Aside>Its values are too large for a chat. Countersign shows them.</Aside>}
      {!step.left_out && !isLeftOut && <ChangeList changes={linesOf(step)} {...wording} />}
      {step.omitted && step.omitted.length > 0 && (
        <Aside>
          This update replaces the whole record, and is sent without {plural(step.omitted.length, "field")}.
        </Aside>
      )}
      {step.reason && step.reason !== plan.reason && <Claim reason={step.reason} />}
      {step.comment && (
        <p className="wrap-anywhere">
          <span className="text-muted">Reviewer: </span>
          <VisibleText text={step.comment} />
        </p>
      )}
      <StepFindings plan={plan} step={findings} {...wording} />
    </li>
  );
}
