import { asLists, compareLists } from "@/components/diff/compare";
import { KIND_ORDER } from "@/components/plans/kinds";
import { linesOf } from "@/components/plans/step-words";
import type { Change } from "@/lib/contract/catalog";
import type { ReviewStep } from "@/lib/plans/views/schemas";

export type Group = {
  key: string;
  first: ReviewStep;
  steps: ReviewStep[];
  /** What every one of its Steps does. Null where they differ. */
  shared: Change[] | null;
};

/** What a Step does, apart from what its record held: a new value, or the items that a list gains and loses. */
function effectOf(step: ReviewStep): Change[] {
  if (step.kind === "delete") return [];
  const effects = linesOf(step).map(({ field, before, after, merge_by, item_names, appended }): Change => {
    const lists = merge_by === undefined && asLists(before, after);
    if (!lists) return { field, after, merge_by, item_names, appended };
    const pieces = compareLists(...lists);
    const items = (side: string): (typeof lists)[0] =>
      pieces.filter((piece) => piece.side === side).map((piece) => piece.value);
    return { field, before: items("removed"), after: items("added") };
  });
  return effects.sort((a, b) => a.field.localeCompare(b.field));
}

/**
 * Identical changes together, and the other Steps of each operation. Deletes and actions come first. Within a kind the
 * odd ones lead and the largest group is last, so that a Step that differs is never buried under those that do not.
 */
export function groupSteps(steps: readonly ReviewStep[]): Group[] {
  const keyed = steps.map((step) => {
    const operation = `${step.resource} ${step.operation}`;
    const effect = effectOf(step);
    return { step, operation, effect, identity: `${operation} ${JSON.stringify(effect)}` };
  });
  const sizes = new Map<string, number>();
  for (const { identity } of keyed) sizes.set(identity, (sizes.get(identity) ?? 0) + 1);

  const groups = new Map<string, Group>();
  for (const { step, operation, effect, identity } of keyed) {
    const isShared = (sizes.get(identity) ?? 0) > 1;
    const key = isShared ? identity : operation;
    const group = groups.get(key) ?? { key, first: step, steps: [], shared: isShared ? effect : null };
    group.steps.push(step);
    groups.set(key, group);
  }
  const rank = (group: Group): number => KIND_ORDER.indexOf(group.first.kind);
  const bulk = (group: Group): number => (group.shared ? group.steps.length : 0);
  return [...groups.values()].sort((a, b) => rank(a) - rank(b) || bulk(a) - bulk(b));
}
