import type { Change } from "@/lib/contract/catalog";
import { canonicalText } from "@/lib/contract/values";
import type { StepRow } from "@/lib/platform/database/rows";
import type { JsonObject } from "@/lib/platform/json";
import { plural } from "@/lib/platform/words";
import { areFew, findOutliers } from "./outliers";
import { type Edit, type Found, findPatterns, type Pattern } from "./patterns";
import { isEmpty, numberOf } from "./quantities";
import { patternWords } from "./words";

export interface BatchStep {
  readonly index: number;
  readonly resource: string;
  readonly operation: string;
  readonly kind: StepRow["kind"];
  readonly input: JsonObject | null;
  readonly changes: readonly Change[];
  readonly depends_on: readonly number[];
}

export type FieldOf = (step: BatchStep, field: string) => { label: string; holdsIds: boolean };

/** What some Steps of one operation do to one field. Without a pattern, each does something else. */
export interface BatchLine {
  readonly first: BatchStep;
  readonly field: string;
  readonly pattern: Pattern | null;
  readonly edits: readonly Edit[];
}

export interface Batch {
  readonly lines: readonly BatchLine[];
  /** By Step index: how it departs from the rest. */
  readonly odd: ReadonlyMap<number, string>;
}

/** With fewer Steps alike than this, there is no "rest" to depart from. */
const FEWEST_ALIKE = 4;
const MOST_PATTERNS = 3;

function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) groups.get(keyOf(item))?.push(item) ?? groups.set(keyOf(item), [item]);
  return groups;
}

/** All that a Step writes, but for what it sends unchanged. */
function editsOf({ index, kind, input, changes }: BatchStep): (Edit & { field: string })[] {
  if (kind === "delete") return [];
  const others = Object.entries(input ?? {}).filter(([field]) => !changes.some((change) => change.field === field));
  const all: Change[] = [...changes, ...others.map(([field, after]) => ({ field, after }))];
  return all.flatMap(({ field, before, after = null, merge_by }) => {
    const old = kind === "create" ? undefined : before;
    if (old !== undefined && canonicalText(old) === canonicalText(after)) return [];
    // Of a merged list, only the items concerned are given, and none is lost.
    return [{ index, field, before: merge_by === undefined ? old : undefined, after }];
  });
}

/** Choices among a few values coincide by chance, as sums and texts do not. */
function isChoice({ pattern, edits }: Found): boolean {
  const isSmall = ({ after }: Edit): boolean => Number.isInteger(after) && Math.abs(Number(after)) <= 10;
  return pattern.kind === "value" || edits.every(isSmall);
}

/** The patterns that the batch is about, if so few follow none of them that those are likely slips. */
function mainPatterns(found: readonly Found[], all: number): Found[] {
  const isMain = (each: Found): boolean =>
    each.edits.length >= Math.max(FEWEST_ALIKE, all / 20) || (isChoice(each) && each.edits.length >= all / 5);
  const main = found.filter(isMain);
  const following = main.reduce((sum, { edits }) => sum + edits.length, 0);
  const isChosen = main.some(isChoice);
  const isClear = isChosen ? main.length === 1 && following >= 2 * (all - following) : main.length <= MOST_PATTERNS;
  return isClear && following >= FEWEST_ALIKE && areFew(all - following, all) ? main : [];
}

function offPattern(label: string, { pattern, edits }: Found, { before, after }: Edit): string {
  const others = plural(edits.length, "other Step");
  const words = patternWords(pattern);
  if (pattern.kind === "value") return `${label} is not set to the value that ${others} set.`;
  if (words === null) return `${label} does not gain and lose the same items as in ${others}.`;
  const [from, to] = [numberOf(before), numberOf(after)];
  if (from === null || to === null || (pattern.kind === "factor" && from === 0))
    return `${label} does not follow ${others}: ${words}.`;
  const own = patternWords(
    pattern.kind === "factor" ? { ...pattern, factor: to / from } : { kind: "difference", by: to - from },
  );
  return `${label} changes by ${own}, where ${others} have ${words}.`;
}

/** The odd ones among one field's edits, each with its reason. */
function oddEdits(
  edits: readonly Edit[],
  found: readonly Found[],
  { label, holdsIds }: ReturnType<FieldOf>,
): [Edit, string][] {
  const main = mainPatterns(found, edits.length);
  const following = new Set(main.flatMap((each) => each.edits));
  const others = edits.filter((edit) => !following.has(edit));
  const empty = others.filter(({ after }) => isEmpty(after));
  const kept = edits.length - empty.length;
  const emptied = kept >= FEWEST_ALIKE && areFew(empty.length, edits.length) ? empty : [];
  const [largest] = main;
  const far = largest || holdsIds ? [] : findOutliers(edits);
  return [
    ...emptied.map((edit): [Edit, string] => [
      edit,
      `${label} is ${edit.before === undefined ? "empty" : "emptied"}, unlike in ${plural(kept, "other Step")}.`,
    ]),
    ...(largest ? others.map((edit): [Edit, string] => [edit, offPattern(label, largest, edit)]) : []),
    ...far.map((edit): [Edit, string] => [edit, `${label} is far from its value in the other Steps.`]),
  ];
}

/** A rare delete is odd anywhere. Anything else may belong to the job, unless it is on the same kind of record. */
function oddOperations(steps: readonly BatchStep[], groups: readonly BatchStep[][]): [number, string][] {
  const [usual = []] = groups.toSorted((a, b) => b.length - a.length);
  if (usual.length < FEWEST_ALIKE || !areFew(steps.length - usual.length, steps.length)) return [];
  const needed = new Set(steps.flatMap((step) => step.depends_on));
  const nameOf = (step: BatchStep | undefined): string =>
    step?.operation.replace(/.*\./, "").replaceAll(/[_-]/g, " ") ?? "";
  return groups
    .filter((group) => group !== usual)
    .flat()
    .filter(({ index, depends_on }) => !needed.has(index) && depends_on.length === 0)
    .filter(({ kind, resource }) => kind === "delete" || resource === usual[0]?.resource)
    .map((step) => [
      step.index,
      `It is “${nameOf(step)}”, where ${plural(usual.length, "other Step")} are “${nameOf(usual[0])}”.`,
    ]);
}

/** Finds what a Plan's Steps have in common, and those that depart from it. It reads nothing but the Steps. */
export function readBatch(steps: readonly BatchStep[], fieldOf: FieldOf): Batch {
  const groups = [...groupBy(steps, (step) => `${step.resource} ${step.operation}`).values()];
  const odd = new Map(oddOperations(steps, groups));
  const lines: BatchLine[] = [];
  for (const group of groups) {
    const [first] = group as [BatchStep];
    const fields = [...groupBy(group.flatMap(editsOf), (edit) => edit.field)];
    const isRare = (edits: readonly Edit[]): boolean => areFew(edits.length, group.length);
    const strays = new Set(fields.flatMap(([, edits]) => (isRare(edits) ? edits.map(({ index }) => index) : [])));
    // In a clean-up where each Step mends something else, no field is another.
    const hasUsualFields =
      group.length - strays.size >= FEWEST_ALIKE &&
      areFew(strays.size, group.length) &&
      fields.some(([, edits]) => edits.length > group.length / 2);
    for (const [field, edits] of fields) {
      const about = fieldOf(first, field);
      const { found, rest } = findPatterns(edits, about.holdsIds);
      const another = `It changes ${about.label}, unlike ${plural(group.length - edits.length, "other Step")}.`;
      const reasons =
        hasUsualFields && isRare(edits) ? edits.map((edit) => [edit, another] as const) : oddEdits(edits, found, about);
      for (const [{ index }, reason] of reasons) if (!odd.has(index)) odd.set(index, reason);
      lines.push(...[...found, { pattern: null, edits: rest }].map((line) => ({ first, field, ...line })));
    }
  }
  return { lines: lines.filter(({ edits }) => edits.length > 0), odd };
}
