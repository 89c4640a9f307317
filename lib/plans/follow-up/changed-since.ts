// A follow-up is read afresh, so its stale check cannot notice an edit that came after the first Plan. Each of its Steps
// therefore keeps what that Plan left or saw, and is marked for as long as its own baseline differs.

import type { Change, Resource } from "@/lib/contract/catalog";
import { driftBetween } from "@/lib/contract/records/diff";
import { declarationOf, sameValue } from "@/lib/contract/records/fields";
import { isMerged } from "@/lib/contract/records/merged-list";
import { collect } from "@/lib/contract/values";
import { valueObserved } from "@/lib/plans/observations";
import { changedValuesOf } from "@/lib/plans/step";
import { findRefs } from "@/lib/plans/step-refs";
import { type Observation, stored } from "@/lib/plans/stored-step";
import type { StepRow } from "@/lib/platform/database/rows";
import { type JsonObject, own } from "@/lib/platform/json";

type Drafted = Pick<StepRow, "content" | "record" | "baseline">;

/** A Step's record as it was read for the proposal. */
export function valuesSeen(step: Drafted): JsonObject {
  return { ...stored.record(step), ...stored.baseline(step) };
}

/** What someone else has changed between the first Plan and this follow-up's Step. */
export function changedSince(resource: Resource, step: Drafted & Pick<StepRow, "expected">): Change[] {
  const expected = stored.expected(step);
  return expected ? driftBetween(resource, expected, valuesSeen(step), stored.content(step).written) : [];
}

/** What a Step that succeeded did. Where no read back tells, as after it was settled, its diff is believed. */
function effectsOf(step: StepRow): Observation[] {
  const { recordKey: record, kind } = step;
  const observed = stored.observed(step);
  if (record === null || (observed && kind === "create")) return observed ?? [];
  const told = [...(observed ?? []).filter((each) => each.record === record), ...(stored.mismatches(step) ?? [])];
  const changes = stored
    .content(step)
    .changes.filter(({ before, after = null }) => before !== undefined && findRefs(after).length === 0)
    .filter(({ field }) => !told.some((each) => each.field === field));
  const believed = Object.entries(changedValuesOf({ changes }));
  return [...believed.map(([field, value]) => ({ record, field, value, isOwn: true })), ...(observed ?? [])];
}

/** The changes of a Plan's records that are nobody's edit. */
export class OwnChanges {
  readonly #byRecord = new Map<string, (Observation & { isLater: boolean })[]>();
  /** The records that the Plan created and read back, so that all their fields are known. */
  readonly #created = new Set<string | null>();

  /** `own` is the Plan's work, with that of its follow-ups. Of `later` Steps only the side effects count. */
  constructor(own: readonly StepRow[], later: readonly StepRow[]) {
    const steps = [...own.map((step) => ({ step, isLater: false })), ...later.map((step) => ({ step, isLater: true }))];
    for (const { step, isLater } of steps.sort((a, b) => Number(a.step.endedAt) - Number(b.step.endedAt))) {
      if (step.status !== "succeeded") continue;
      if (step.kind === "create" && step.observed !== null && step.error === null) this.#created.add(step.recordKey);
      for (const change of effectsOf(step).filter(({ was }) => !isLater || was !== undefined)) {
        const known = this.#byRecord.get(change.record) ?? [];
        known.push({ ...change, isLater });
        this.#byRecord.set(change.record, known);
      }
    }
  }

  /**
   * What a new Step should find, of the fields that it would overwrite. `start` is its record before these changes, or
   * null if the Plan created it.
   */
  expectedBy(
    resource: Resource,
    step: Drafted & Pick<StepRow, "recordKey">,
    start: JsonObject | null,
    counts: (change: Observation) => boolean,
  ): JsonObject {
    const values = new Map(Object.entries(start ?? {}));
    for (const change of this.#byRecord.get(step.recordKey ?? "")?.filter(counts) ?? []) {
      const { field, was = null, isLater } = change;
      const held = values.get(field);
      // A later change must not cover up an edit that came before it.
      const followsOn = isMerged(declarationOf(resource, field)) || sameValue(resource, field, held ?? null, was);
      if (!isLater || followsOn) values.set(field, valueObserved(resource, held, change));
    }
    const { written, changes, omitted = [] } = stored.content(step);
    const isCarriedOver = (name: string): boolean =>
      omitted.includes(name) || (own(written, name) !== undefined && !changes.some(({ field }) => field === name));
    const isWhole = start !== null || this.#created.has(step.recordKey);
    const compared = Object.keys(stored.baseline(step)).filter((name) => !isCarriedOver(name));
    return collect(compared, (name) => (values.has(name) || isWhole ? (values.get(name) ?? null) : undefined));
  }
}
