import { describe, expect, test } from "vitest";
import { editsOf, leftOutBy } from "@/components/review/draft";
import { groupSteps } from "@/components/review/groups";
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
    request: null,
    settled_by: null,
    ended_at: null,
    ...part,
  }));
}

function indexesByGroup(steps: ReviewStep[]): number[][] {
  return groupSteps(steps).map((group) => group.steps.map((step) => step.index));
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
    expect(groupSteps(steps).map((group) => group.shared)).toEqual([
      null,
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
