import type { Run } from "@/lib/bindings/run";
import type { Change, Mismatch, Operation, Resource } from "@/lib/contract/catalog";
import { nullIfCleared } from "@/lib/contract/records/compare";
import { declarationOf } from "@/lib/contract/records/fields";
import { checkOperationInput } from "@/lib/contract/records/input";
import { finderIn, isMerged, itemsOf, keyOf } from "@/lib/contract/records/merged-list";
import { requiredOf } from "@/lib/contract/schema/json-schema";
import { inputNameOf } from "@/lib/contract/template";
import { canonicalText, collect, filterKeys } from "@/lib/contract/values";
import type { Item } from "@/lib/plans/item";
import { itemOf } from "@/lib/plans/review/as-caller";
import { resourceOfStep } from "@/lib/plans/step";
import { findRefs, isStepRef } from "@/lib/plans/step-refs";
import { type StepContent, stored } from "@/lib/plans/stored-step";
import { stillVisible } from "@/lib/plans/views/view";
import type { StepRow } from "@/lib/platform/database/rows";
import { isObject, type Json, type JsonObject, own, stringifyJson } from "@/lib/platform/json";
import { isMasked } from "@/lib/upstream/redact";

/** The input with which an action sets exactly these values, if it can: `reopen` for a state, `set_labels` for labels. */
function inputSetting({ sets }: Operation, values: JsonObject): JsonObject | null {
  const entries = Object.entries(sets ?? {});
  if (entries.length !== Object.keys(values).length) return null;
  const input: [string, JsonObject[string]][] = [];
  for (const [field, set] of entries) {
    const [wanted, name] = [own(values, field), inputNameOf(set)];
    if (wanted === undefined || (name === null && canonicalText(set) !== canonicalText(wanted))) return null;
    if (name !== null) input.push([name, wanted]);
  }
  return Object.fromEntries(input);
}

/** The update that writes these values, or else an action that does. Of `earlier` options, it repeats those that it must. */
function writeOf(
  resource: Resource,
  values: JsonObject,
  earlier: JsonObject,
): Pick<Item, "operation" | "action" | "input"> | null {
  const { update } = resource.operations;
  if (update.supported) {
    const required = requiredOf(update.inputSchema).filter((name) => update.options.includes(name));
    const input = { ...filterKeys(earlier, (name) => required.includes(name)), ...values };
    if (checkOperationInput(resource, update, input).ok) return { operation: "update", input };
  }
  for (const action of resource.actions.values()) {
    const input = action.takesId ? inputSetting(action, values) : null;
    if (input && checkOperationInput(resource, action, input).ok) return { action: action.key, input };
  }
  return null;
}

/** A field that an Undo leaves as the Step wrote it, in whole or in part. */
export type Unrestored = { field: string; reason: string };

/** The value that takes back one change, as far as any does, and why that is not all of it. */
function reverse(resource: Resource, { field, before, after, appended }: Change): { value?: Json; reason?: string } {
  const declared = declarationOf(resource, field);
  const name = resource.fields.get(field)?.label ?? field;
  if (appended || declared.appends) return { reason: `What was added to ${name} cannot be taken back.` };
  if (before === undefined || declared.write_only) return { reason: `The old value of ${name} could not be read.` };
  if (!isMerged(declared) || !Array.isArray(after)) return { value: nullIfCleared(declared, before) };

  // Merging cannot remove an item that the Step added. It can at best clear it.
  const findOld = finderIn(declared, before);
  const added = after.filter((item) => !findOld(item));
  const cleared = added
    .filter(isObject)
    .filter((item) => declared.clear_with !== undefined && keyOf(declared, item) !== null)
    .map((item) => collect(Object.keys(item), (member) => (member === declared.merge_by ? item[member] : null)));
  const items = [...itemsOf(before), ...cleared];
  return {
    value: items.length > 0 ? items : undefined,
    reason: cleared.length < added.length ? `The items that were added to ${name} cannot be removed.` : undefined,
  };
}

/** What changed outside the diff may be someone else's edit, so an Undo leaves it. */
export function changedOutside(step: StepRow): Mismatch[] {
  return (stored.mismatches(step) ?? []).filter((line) => line.outside_diff);
}

/** The diff of a record that its Plan creates has no old values. A link needs one, as it may stand in a delete's way. */
function withOldLinks({ id, changes }: StepContent, steps: readonly StepRow[]): Change[] {
  const creation = isStepRef(id) ? steps[id.$step] : undefined;
  const created = creation && stored.observed(creation)?.filter(({ record }) => record === creation.recordKey);
  return changes.map((change) => {
    if (!created || change.before !== undefined || findRefs(change.after ?? null).length === 0) return change;
    return { ...change, before: created.find(({ field }) => field === change.field)?.value ?? null };
  });
}

/** The item that reverses a Step that succeeded, or why there is none. */
export function inverseOf(
  run: Run,
  step: StepRow,
  steps: readonly StepRow[],
): { item: Item; unrestored: Unrestored[] } | string {
  const { resource, parent } = itemOf({ run }, step);
  const { resource: described } = resourceOfStep(run, step);
  const content = stored.content(step);
  const changes = withOldLinks(content, steps).filter(({ option }) => !option);
  if (step.kind === "delete") return "A deleted record cannot be brought back.";
  if (step.kind === "action" && changes.length === 0) return "The Contract does not say what this action changes.";
  if (step.recordId === null) return "The record that it wrote is not known.";
  const target = { resource, id: step.recordId, parent };
  if (step.kind === "create") return { item: { ...target, operation: "delete" }, unrestored: [] };

  if (stringifyJson(stillVisible(described, changes)) !== stringifyJson(changes))
    return "It wrote a field that has been hidden since.";
  const reversed = new Map(changes.map((change) => [change.field, reverse(described, change)]));
  const before = collect(reversed.keys(), (field) => reversed.get(field)?.value);
  const unrestored = [...reversed].flatMap(([field, { reason }]) => (reason ? [{ field, reason }] : []));
  if (Object.keys(before).length === 0)
    return unrestored.map(({ reason }) => reason).join(" ") || "It changed nothing.";
  for (const { field } of stillVisible(described, changedOutside(step))) {
    const name = described.fields.get(field)?.label ?? field;
    unrestored.push({ field, reason: `The change of ${name} outside the diff is not taken back.` });
  }
  if (isMasked(stringifyJson(before))) return "An old value held the Connection's secret, and was not kept.";
  const write = writeOf(described, before, content.input);
  return write
    ? { item: { ...target, ...write }, unrestored }
    : `No operation of the App can put back ${Object.keys(before).join(", ")}.`;
}
