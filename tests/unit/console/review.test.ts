import { describe, expect, test } from "vitest";
import { editsOf, leftOutBy, withGroupToggled } from "@/components/review/draft";
import { groupSteps } from "@/components/review/groups";
import { readBatch } from "@/lib/plans/batch/read-batch";
import { lineViewsOf } from "@/lib/plans/views/batch";
import type { ReviewStep } from "@/lib/plans/views/schemas";

function stepsOf(...parts: Partial<ReviewStep>[]): ReviewStep[] {
  return parts.map((part, index) => ({
    index,
    resource: "notes.note",
    operation: `note.${part.kind ?? "update"}`,
    kind: "update",
    id: String(index),
    parent: {},
    target_label: null,
    reason: null,
    input: {},
    status: "pending",
    changes: [],
    result: null,
    error: null,
    mismatches: [],
    edited: false,
    comment: null,
    record_url: null,
    depends_on: [],
    rule: null,
    odd: null,
    request: null,
    settled_by: null,
    ended_at: null,
    ...part,
  }));
}

function groupsOf(steps: ReviewStep[]) {
  const fieldOf = (_, label) => ({ label, holdsIds: false });
  return groupSteps({ steps, batch: lineViewsOf(readBatch(steps, fieldOf).lines, steps, fieldOf) });
}

function indexesByGroup(steps: ReviewStep[]): number[][] {
  return groupsOf(steps).map((group) => group.steps.map((step) => step.index));
}

describe("grouping", () => {
  test("deletes and actions come first", () => {
    const steps = stepsOf({ kind: "create" }, { kind: "update" }, { kind: "action" }, { kind: "delete" });
    expect(indexesByGroup(steps)).toEqual([[3], [2], [1], [0]]);
  });

  test("adding one item is the same change whatever each list held, and losing another as well is not", () => {
    const tags = (before: string[], after: string[]): Partial<ReviewStep> => ({
      changes: [{ field: "tags", before, after }],
    });
    const steps = stepsOf(tags([], ["bug"]), tags(["ui"], ["bug"]), tags(["ui"], ["ui", "bug"]));
    expect(indexesByGroup(steps)).toEqual([[1], [0, 2]]);
    expect(groupsOf(steps).map((group) => group.shared.map(({ change }) => change))).toEqual([
      [],
      [{ field: "tags", before: [], after: ["bug"] }],
    ]);
  });

  test("an action whose input differs does not hide among the others", () => {
    const pay = (amount: number): Partial<ReviewStep> => ({
      kind: "action",
      input: { amount },
      changes: [{ field: "state", before: "open", after: "paid" }],
    });
    expect(indexesByGroup(stepsOf(pay(10), pay(9000), pay(10)))).toEqual([[1], [0, 2]]);
  });
});

describe("leaving Steps out", () => {
  test("a single mark survives two clicks on its group's box", () => {
    const steps = stepsOf({}, {}, {});
    const click = (draft) => withGroupToggled(draft, [0, 1, 2], leftOutBy(draft, steps));
    const once = click(new Map([[1, { excluded: true }]]));
    expect([...leftOutBy(once, steps).keys()]).toEqual([0, 1, 2]);
    expect([...leftOutBy(click(once), steps).keys()]).toEqual([1]);
  });

  test("a Step takes along all that depend on it", () => {
    const steps = stepsOf({}, { depends_on: [0] }, { depends_on: [1] }, {});
    expect([...leftOutBy(new Map([[0, { excluded: true }]]), steps)]).toEqual([
      [0, null],
      [1, 0],
      [2, 1],
    ]);
  });

  test("a mark that was taken back revises nothing", () => {
    const steps = stepsOf({}, {}, { status: "excluded" });
    const draft = new Map([
      [0, { excluded: false, comment: "Second thoughts" }],
      [1, { excluded: true, comment: " Wrong note " }],
      [2, { excluded: false }],
    ]);
    expect(editsOf(draft, steps)).toEqual([
      { index: 1, excluded: true, comment: "Wrong note" },
      { index: 2, excluded: false },
    ]);
  });
});
