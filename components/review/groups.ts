import { KIND_ORDER } from "@/components/plans/kinds";
import type { BatchLineView, Review, ReviewStep } from "@/lib/plans/views/schemas";

export type Group = {
  key: string;
  first: ReviewStep;
  steps: ReviewStep[];
  isOdd: boolean;
  /** What every one of its Steps does alike. Empty where they differ. */
  shared: BatchLineView[];
  /** Whether they also write values that each have of their own. */
  varies: boolean;
};

export function isShared({ words, change }: BatchLineView): boolean {
  return words !== null || change !== null;
}

/**
 * The odd Steps, and then the others by what they do alike. Deletes and actions come first. Within a kind the largest
 * group is last, so that a Step that differs is never buried under those that do not.
 */
export function groupSteps({ steps, batch }: Pick<Review, "steps" | "batch">): Group[] {
  const linesByStep = new Map<number, number[]>();
  for (const [at, line] of batch.entries())
    for (const index of line.steps) linesByStep.set(index, [...(linesByStep.get(index) ?? []), at]);
  const keyed = steps.map((step) => {
    const own = linesByStep.get(step.index) ?? [];
    const shared = own.filter((at) => isShared(batch[at] as BatchLineView));
    const operation = `${step.resource} ${step.operation} ${step.status === "excluded"}`;
    return { step, operation, shared, varies: shared.length < own.length, identity: `${operation} ${shared}` };
  });
  const sizes = new Map<string, number>();
  for (const { identity } of keyed) sizes.set(identity, (sizes.get(identity) ?? 0) + 1);

  const groups = new Map<string, Group>();
  for (const { step, operation, identity, ...does } of keyed) {
    const isOdd = step.odd !== null;
    const isAlike = !isOdd && does.shared.length > 0 && (sizes.get(identity) ?? 0) > 1;
    const key = isOdd ? "odd" : isAlike ? identity : operation;
    const shared = isAlike ? does.shared.flatMap((at) => batch[at] ?? []) : [];
    const group = groups.get(key) ?? { key, first: step, steps: [], isOdd, shared, varies: false };
    group.steps.push(step);
    group.varies ||= does.varies || (!isAlike && does.shared.length > 0);
    groups.set(key, group);
  }
  const rank = (group: Group): number => (group.isOdd ? -1 : KIND_ORDER.indexOf(group.first.kind));
  const bulk = (group: Group): number => (group.shared.length > 0 ? group.steps.length : 0);
  return [...groups.values()].sort((a, b) => rank(a) - rank(b) || bulk(a) - bulk(b));
}
