import type { ReviewStep } from "@/lib/plans/views/schemas";

/** `byGroup` is for a Step that was left out along with its group, and not by itself. */
export type Mark = { excluded: boolean; comment?: string; byGroup?: true };

/** What a reviewer has marked and not yet sent, by Step index. */
export type Draft = ReadonlyMap<number, Mark>;

export type StepEdit = { index: number; excluded: boolean; comment?: string };

/** The Steps that would be left out, each with the Step that takes it along, if one does. The server does the same. */
export function leftOutBy(draft: Draft, steps: readonly ReviewStep[]): Map<number, number | null> {
  const leftOut = new Map<number, number | null>();
  for (const { index, status, depends_on } of steps) {
    const cause = depends_on.find((other) => leftOut.has(other));
    if (cause !== undefined) leftOut.set(index, cause);
    else if (draft.get(index)?.excluded ?? status === "excluded") leftOut.set(index, null);
  }
  return leftOut;
}

/** Leaves a group out, or takes it back in. A Step that was left out by itself stays so, unless all of them were. */
export function withGroupToggled(
  draft: Draft,
  indexes: readonly number[],
  leftOut: ReadonlyMap<number, unknown>,
): Draft {
  const included = indexes.filter((index) => !leftOut.has(index));
  const grouped = indexes.filter((index) => draft.get(index)?.byGroup);
  const mark: Mark = included.length > 0 ? { excluded: true, byGroup: true } : { excluded: false };
  const changed = [included, grouped, indexes].find((some) => some.length > 0) ?? [];
  return new Map([
    ...draft,
    ...changed.map((index) => [index, { comment: draft.get(index)?.comment, ...mark }] as const),
  ]);
}

/** What a rejection tells the agent of single Steps. */
export function notesOf(draft: Draft): { index: number; comment: string }[] {
  return [...draft].flatMap(([index, { excluded, comment }]) =>
    excluded && comment?.trim() ? [{ index, comment }] : [],
  );
}

/** Only the marks that change something: any revision clears the votes so far. */
export function editsOf(draft: Draft, steps: readonly ReviewStep[]): StepEdit[] {
  return steps.flatMap((step) => {
    const mark = draft.get(step.index);
    if (!mark) return [];
    const comment = mark.excluded ? mark.comment?.trim() || undefined : undefined;
    const changes =
      mark.excluded !== (step.status === "excluded") || (comment !== undefined && comment !== step.comment);
    return changes ? [{ index: step.index, excluded: mark.excluded, comment }] : [];
  });
}
