import type { MemberContext } from "@/lib/access/member";
import type { Run } from "@/lib/bindings/run";
import type { Change } from "@/lib/contract/catalog";
import { translator } from "@/lib/contract/records/describe";
import { holdsIds } from "@/lib/contract/records/fields";
import { numberOf, tidy } from "@/lib/plans/batch/quantities";
import { type BatchLine, type BatchStep, type FieldOf, readBatch } from "@/lib/plans/batch/read-batch";
import { rejectedBefore } from "@/lib/plans/batch/rejected-before";
import { patternWords } from "@/lib/plans/batch/words";
import type { Plan } from "@/lib/plans/plan";
import { resourceOfStep } from "@/lib/plans/step";
import { viewerOf } from "@/lib/plans/visibility";
import type { StepRow } from "@/lib/platform/database/rows";
import type { BatchLineView, StepView } from "./schemas";
import { stepViewOf } from "./view";

function sharedChange({ field, pattern, edits }: BatchLine, steps: ReadonlyMap<number, BatchStep>): Change | null {
  if (pattern?.kind === "items") return { field, before: pattern.lost, after: pattern.gained };
  if (pattern?.kind !== "value") return null;
  const { merge_by, item_names, appended } =
    steps.get(edits[0]?.index ?? -1)?.changes.find((change) => change.field === field) ?? {};
  return { field, after: pattern.after, merge_by, item_names, appended };
}

function totalOf({ pattern, edits }: BatchLine, isAmount: boolean): BatchLineView["total"] {
  const sum = (side: "before" | "after"): number | null => {
    const total = edits.reduce((all, edit) => all + (numberOf(edit[side]) ?? Number.NaN), 0);
    return Number.isNaN(total) ? null : tidy(total);
  };
  const after =
    pattern?.kind === "factor" || pattern?.kind === "difference" || (isAmount && !pattern) ? sum("after") : null;
  return after === null ? null : { before: sum("before"), after };
}

export function lineViewsOf(
  lines: readonly BatchLine[],
  steps: readonly BatchStep[],
  fieldOf: FieldOf,
): BatchLineView[] {
  const byIndex = new Map(steps.map((step) => [step.index, step]));
  return lines.map((line) => {
    const { first, field, pattern, edits } = line;
    // Digits in a text may be a telephone number, and its sum would mean nothing.
    const isAmount =
      !fieldOf(first, field).holdsIds &&
      edits.every(({ after }) => typeof after === "number" || String(after).includes("."));
    return {
      field,
      steps: edits.map(({ index }) => index),
      words: pattern && patternWords(pattern),
      change: sharedChange(line, byIndex),
      total: totalOf(line, isAmount),
    };
  });
}

/**
 * What a Plan's Steps do alike, and while it is in review which are odd. Only values that the member sees take part.
 * `views` are those of `rows`, where the caller has them already.
 */
export async function batchOf(
  context: MemberContext,
  plan: Plan,
  run: Run,
  rows: readonly StepRow[],
  { views, locale }: { views?: readonly StepView[]; locale?: string } = {},
): Promise<{ lines: BatchLineView[]; odd: ReadonlyMap<number, string> }> {
  const viewer = viewerOf(context.member, plan);
  const isInReview = plan.approval === "awaiting";
  // In review all Steps count, so that leaving one out does not change what is odd.
  const seen = rows.filter(
    (row) => !row.erasedAt && viewer.sees(resourceOfStep(run, row)) && (isInReview || row.status !== "excluded"),
  );
  const steps = seen.map((row) => ({
    ...(views?.[row.index] ?? stepViewOf(viewer, run, row)),
    kind: row.kind,
    depends_on: row.dependsOn,
  }));
  const fieldOf: FieldOf = ({ index }, name) => {
    const { binding, resource } = resourceOfStep(run, rows[index] as StepRow);
    const field = resource.fields.get(name);
    const label = field && translator(binding.app, locale)(field.declared.label_key, field.label);
    return {
      label: label || name.replaceAll(/[_-]+/g, " ").replace(/^./, (letter) => letter.toUpperCase()),
      holdsIds: holdsIds(resource, name),
    };
  };
  // An Undo puts back whatever was there, and to leave out what looks odd would keep a bad write.
  const marksOdd = isInReview && plan.origin !== "undo";
  const batch = readBatch(steps, fieldOf);
  const odd = new Map(marksOdd ? [...(await rejectedBefore(context, plan, seen)), ...batch.odd] : []);
  const isCounted = ({ index }: { index: number }): boolean => !odd.has(index) && rows[index]?.status !== "excluded";
  const lines = batch.lines
    .map((line) => ({ ...line, edits: line.edits.filter(isCounted) }))
    .filter(({ edits }) => edits.length > 0);
  return { lines: lineViewsOf(lines, steps, fieldOf), odd };
}
