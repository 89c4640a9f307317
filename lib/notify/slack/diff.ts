import { keyOf } from "@/lib/contract/records/merged-list";
import type { NamesByField, Review, ReviewStep } from "@/lib/plans/views/schemas";
import { compareWords, sameJson } from "@/lib/plans/words/compare";
import { type Line, linesOf, operationName, operationOf, placeOf, recordName } from "@/lib/plans/words/step-words";
import { isObject, type Json, own } from "@/lib/platform/json";
import { humanize } from "@/lib/platform/words";
import { aside, type Block, cut, type Paragraph, paragraph, richText, type Span, span } from "./blocks";

type Names = NamesByField[string];

/** From this length on, the eye needs help to find what changed. */
const LONG_TEXT = 60;
const LONGEST_CLAIM = 600;

/** Spaces at either end would not be seen. */
function literal(text: string, isMarked = false): Span {
  const edged = text.replace(/^ +| +$/g, (blank) => "␣".repeat(blank.length));
  return span(edged, isMarked ? { code: true, bold: true } : { code: true });
}

function joined(parts: readonly Span[][], between: string): Span[] {
  return parts.flatMap((part, at) => (at > 0 ? [aside(between), ...part] : part));
}

function valueSpans(value: Json, names: Names): Span[] {
  const part = (inner: Json, within: Names): Span[] =>
    typeof inner === "object" && inner !== null
      ? [aside("("), ...valueSpans(inner, within), aside(")")]
      : valueSpans(inner, within);
  if (value === null) return [aside("none")];
  if (value === "") return [aside("empty")];
  if (typeof value === "boolean") return [aside(value ? "Yes" : "No")];
  if (Array.isArray(value)) {
    const items = value.map((item) => part(item, names));
    return items.length > 0 ? joined(items, ", ") : [aside("no items")];
  }
  if (!isObject(value)) return [literal(own(names, String(value)) ?? String(value))];
  if (typeof value.$step === "number") {
    const name = own(names, `$step${value.$step}${value.path}`);
    const step = `Step ${value.$step + 1}`;
    return name ? [literal(name), aside(` from ${step}`)] : [aside(`the result of ${step}, at ${value.path}`)];
  }
  const members = Object.entries(value).map(([key, inner]) => [span(`${key}: `), ...part(inner, {})]);
  return members.length > 0 ? joined(members, " · ") : [aside("no fields")];
}

/** The items of a list that the App merges by key go under their names. */
function sideSpans(line: Line, side: Json, names: Names): Span[] {
  const { merge_by, item_names = {} } = line;
  if (merge_by === undefined || !Array.isArray(side) || side.length === 0) return valueSpans(side, names);
  const items = side.map((item) => {
    const name = own(item_names, keyOf({ ...line, merge_by }, item) ?? "");
    return [...(name ? [span(`${name} `)] : []), ...valueSpans([item], names)];
  });
  return joined(items, ", ");
}

/** Both texts whole, with the words that differ in bold. */
function textSpans(before: string, after: string): Span[] {
  const pieces = compareWords(before, after);
  const without = (other: "added" | "removed"): Span[] =>
    pieces
      .filter(({ side }) => side !== other)
      .map(({ side, value }) => (side === "same" ? span(value, { code: true }) : literal(value, true)));
  return [...without("added"), span(" → "), ...without("removed")];
}

function changeSpans(line: Line, names: Names): Span[] {
  const { before, after } = line;
  if (before !== undefined && sameJson(before, after)) return [...sideSpans(line, before, names), aside(" unchanged")];
  const isProse = (value: Json | undefined): value is string =>
    typeof value === "string" && value.length > LONG_TEXT && own(names, value) === undefined;
  if (isProse(before) && isProse(after)) return textSpans(before, after);
  return [
    ...(before === undefined ? [] : [...sideSpans(line, before, names), span(" → ")]),
    ...(after === undefined ? [aside("deleted")] : sideSpans(line, after, names)),
  ];
}

/** An agent's reason. Nothing checks it, so it is set apart from the facts. */
export function claim(reason: string | null): Paragraph[] {
  if (!reason) return [];
  return [paragraph([[aside("The agent's claim, unchecked:")], [span(cut(reason, LONGEST_CLAIM))]], "rich_text_quote")];
}

/** All that a Step writes, with nothing cut. */
export function stepBlocks(plan: Review, step: ReviewStep, names: NamesByField): Block[] {
  const operation = operationOf(plan.operations, step);
  const labelOf = (field: string): string => own(operation?.labels ?? {}, field) ?? humanize(field);
  const number = plan.steps.length > 1 ? `${step.index + 1}. ` : "";
  const id = step.id !== null && step.target_label ? ` #${step.id}` : "";
  const heading = [
    span(`${number}${operationName(step, operation)} `, { bold: true }),
    literal(recordName(step)),
    span(`${id} in ${placeOf(plan.operations, step).join(", ")}`),
  ];
  if (step.status === "excluded") return richText(paragraph([[...heading, aside(" is left out")]]));

  const changes = linesOf(step).map((line) => {
    const note = line.appended ? "added" : (line.note ?? (line.merge_by && "other items stay"));
    return [
      span(`${labelOf(line.field)}: `),
      ...changeSpans(line, own(names, line.field) ?? {}),
      aside(note ? ` ${note}` : ""),
    ];
  });
  const omitted = step.omitted?.map(labelOf).join(", ");
  const remarks = [
    step.kind === "action" && cut(operation?.description ?? "", LONGEST_CLAIM),
    omitted && `This update replaces the whole record, and is sent without: ${omitted}.`,
    step.edited && "A reviewer edited this Step.",
    step.comment && `Reviewer: ${cut(step.comment, LONGEST_CLAIM)}`,
  ].flatMap((remark) => (remark ? [[aside(remark)]] : []));
  return richText(
    paragraph([heading, ...changes, ...remarks]),
    ...claim(step.reason === plan.reason ? null : step.reason),
  );
}
