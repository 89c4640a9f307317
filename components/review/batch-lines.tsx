import { type ReactNode, useState } from "react";
import { LineDiff } from "@/components/diff/change-list";
import { Aside } from "@/components/diff/value";
import type { StepNotes } from "@/components/plans/use-step-notes";
import { humanize, plural } from "@/components/ui/format";
import { VisibleText } from "@/components/ui/visible-text";
import type { BatchLineView, Review } from "@/lib/plans/views/schemas";
import { operationName, operationOf } from "@/lib/plans/words/step-words";
import { own } from "@/lib/platform/json";
import { isShared } from "./groups";

const FIRST_LINES = 4;

type LineProps = { plan: Review; line: BatchLineView; notes: StepNotes };

/** "Price +5%", or the field with the value that it gets. */
export function SharedEffect({ plan, line, notes }: LineProps): ReactNode {
  const { field, steps, words, change } = line;
  const [index = 0] = steps;
  const step = plan.steps[index];
  const labels = (step && operationOf(plan.operations, step)?.labels) ?? {};
  return (
    <>
      <span className="text-muted">
        <VisibleText text={own(labels, field) ?? humanize(field)} />:
      </span>{" "}
      {change && <LineDiff brief line={change} names={own(notes.names.get(index) ?? {}, field)} />}
      {words && (
        <span className="whitespace-pre-wrap font-semibold">
          <VisibleText text={words} />
        </span>
      )}
    </>
  );
}

/** Cents matter little in a large sum. */
function formatTotal(total: number): string {
  return total.toLocaleString("en", { maximumFractionDigits: Math.abs(total) >= 1000 ? 0 : 2 });
}

/** What a batch does, a line for each field and pattern. */
export function BatchLines({ plan, notes }: Omit<LineProps, "line">): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const lines = plan.batch.toSorted((a, b) => b.steps.length - a.steps.length);
  const namesOperation = Object.keys(plan.operations).length > 1;
  if (lines.length === 0) return null;
  return (
    <ul aria-label="What the Steps do" className="wrap-anywhere flex flex-col gap-1 px-4 py-2.5">
      {(showsAll ? lines : lines.slice(0, FIRST_LINES)).map((line) => {
        const { field, steps, total } = line;
        const step = plan.steps[steps[0] ?? 0];
        return (
          <li key={`${field} ${steps[0]}`}>
            {namesOperation && step && <Aside>{operationName(step, operationOf(plan.operations, step))} · </Aside>}
            <SharedEffect plan={plan} line={line} notes={notes} />
            {!isShared(line) && (steps.length > 1 ? "various values" : "a value of its own")} on{" "}
            {plural(steps.length, "record")}
            {total &&
              `, total ${total.before === null ? "" : `${formatTotal(total.before)} → `}${formatTotal(total.after)}`}
          </li>
        );
      })}
      {!showsAll && lines.length > FIRST_LINES && (
        <li>
          <button type="button" className="link" onClick={() => setShowsAll(true)}>
            Show {plural(lines.length - FIRST_LINES, "more line")}
          </button>
        </li>
      )}
    </ul>
  );
}
