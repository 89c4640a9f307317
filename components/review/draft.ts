import type { ReviewStep } from "@/lib/plans/views/schemas";

/** What a reviewer has marked and not yet sent, by Step index. */
export type Draft = ReadonlyMap<number, { excluded: boolean; comment?: string }>;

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
