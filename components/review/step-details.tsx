import { Braces, ExternalLink, Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ChangeList } from "@/components/diff/change-list";
import { Aside } from "@/components/diff/value";
import { Claim } from "@/components/plans/claim";
import { ErasedFields } from "@/components/plans/erased";
import { StepWarnings } from "@/components/plans/step-warnings";
import type { StepNotes } from "@/components/plans/use-step-notes";
import { Button, buttonClass } from "@/components/ui/button";
import { humanize, plural } from "@/components/ui/format";
import { VisibleText } from "@/components/ui/visible-text";
import type { Review, ReviewStep } from "@/lib/plans/views/schemas";
import { sameJson } from "@/lib/plans/words/compare";
import { linesOf, operationOf } from "@/lib/plans/words/step-words";
import { own } from "@/lib/platform/json";
import { type Part, StepPayload } from "./step-payload";
import { StepResult } from "./step-result";

type Props = { plan: Review; step: ReviewStep; notes: StepNotes; onEdit?: (step: ReviewStep) => void };

export function StepDetails({ plan, step, notes, onEdit }: Props): ReactNode {
  const [shownPart, setShownPart] = useState<Part | null>(null);
  const operation = operationOf(plan.operations, step);
  const words = { labels: operation?.labels, names: notes.names.get(step.index) };
  const warning = notes.warnings.get(step.index);
  const lines = linesOf(step);
  const changed = lines.filter((line) => !sameJson(line.before, line.after));
  const unchanged = lines.filter((line) => !changed.includes(line));
  const { omitted = [] } = step;
  const stored: Part[] = step.status === "succeeded" ? ["request", "result"] : ["request"];
  const parts = step.values_hidden || step.values_erased ? [] : stored;
  const remarks = [
    ...(step.depends_on.length > 0 ? [`after Step ${step.depends_on.map((index) => index + 1).join(", ")}`] : []),
    ...(step.rule ? [`rule “${step.rule}”`] : []),
  ];

  return (
    <div className="flex flex-col gap-3 pt-1">
      {step.kind === "action" && operation?.description && <p>{operation.description}</p>}
      {step.values_erased && <ErasedFields step={step} labels={words.labels} />}
      {step.values_hidden && !step.values_erased && (
        <Aside>
          {plan.viewer.shut_out
            ? "Its values are private."
            : "Its values are shown only with the Resource's read permission."}
        </Aside>
      )}
      <ChangeList changes={changed} {...words} />
      {unchanged.length > 0 && (
        <details>
          <summary className="mb-1 w-fit text-muted">{plural(unchanged.length, "field")} sent unchanged</summary>
          <ChangeList changes={unchanged} {...words} />
        </details>
      )}
      {step.proposed && (
        <div className="flex flex-col gap-1 border-l-2 pl-3">
          <p className="text-muted">Before a reviewer edited it, the proposal was:</p>
          <ChangeList changes={linesOf({ ...step, ...step.proposed })} {...words} />
        </div>
      )}
      {omitted.length > 0 && (
        <p className="wrap-anywhere text-muted">
          This update replaces the whole record. It is sent without what the record did not hold, or held in a form that
          the App would refuse:{" "}
          <VisibleText text={omitted.map((field) => own(words.labels ?? {}, field) ?? humanize(field)).join(", ")} />.
        </p>
      )}
      {step.reason && step.reason !== plan.reason && <Claim reason={step.reason} />}
      {warning && <StepWarnings warning={warning} {...words} />}
      <StepResult plan={plan} step={step} {...words} />
      <div className="-ml-2 flex flex-wrap items-center gap-x-1">
        {onEdit && (
          <Button variant="ghost" size="sm" onClick={() => onEdit(step)}>
            <Pencil />
            Edit
          </Button>
        )}
        {step.record_url && (
          <a
            href={step.record_url}
            target="_blank"
            rel="noreferrer"
            className={buttonClass({ variant: "ghost", size: "sm" })}
          >
            <ExternalLink />
            Open in {operation?.app}
          </a>
        )}
        {parts.map((part) => (
          <Button
            key={part}
            variant="ghost"
            size="sm"
            aria-expanded={shownPart === part}
            onClick={() => setShownPart(shownPart === part ? null : part)}
          >
            <Braces />
            {part === "request" ? "Raw request" : "Result"}
          </Button>
        ))}
        <span className="wrap-anywhere px-2 text-muted text-xs">{remarks.join(" · ")}</span>
      </div>
      {shownPart && parts.includes(shownPart) && <StepPayload plan={plan} step={step} part={shownPart} />}
    </div>
  );
}
