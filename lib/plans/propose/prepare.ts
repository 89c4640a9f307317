import { readersFor } from "@/lib/calls/app-reader";
import type { CallContext } from "@/lib/calls/context";
import type { Subject } from "@/lib/calls/subject";
import type { Change } from "@/lib/contract/catalog";
import type { WritesAhead } from "@/lib/plans/follow-up/undo-order";
import type { BatchItem, Item } from "@/lib/plans/item";
import { nameDrafts } from "@/lib/plans/names/name-drafts";
import { stored } from "@/lib/plans/stored-step";
import type { StepRow } from "@/lib/platform/database/rows";
import { type Issue, invalidInput, Problem, pointer, under } from "@/lib/platform/errors";
import { extend } from "@/lib/platform/extend";
import { type CheckedItem, checkItem } from "./check-item";
import { type Draft, type Drafted, Drafter } from "./draft-steps";
import { expand, pickedIds, tooManySteps } from "./expand-items";

/** Where an item stands in the caller's request: "" for a single write. */
export type Locate = (index: number) => string;

export const inBatch: Locate = (index) => pointer("items", index);

export function asFault(error: unknown): Problem {
  if (error instanceof Problem) return error;
  throw error;
}

function attempt<Value>(run: () => Value): Value | Problem {
  try {
    return run();
  } catch (error) {
    return asFault(error);
  }
}

function isRefusal(fault: Problem): boolean {
  return fault.code !== "invalid_input";
}

function issuesOf(fault: Problem, prefix: string): Issue[] {
  return under(prefix, fault.issues.length > 0 ? fault.issues : [{ path: "", message: fault.message }]);
}

function located(fault: Problem, prefix: string): Problem {
  if (prefix === "") return fault;
  const issues = issuesOf(fault, prefix);
  if (fault.code === "invalid_input") return invalidInput(issues);
  return new Problem(fault.code, `${prefix}: ${fault.message} Nothing was proposed.`, { ...fault, issues });
}

export function checkEach(context: CallContext, items: readonly BatchItem[]): (CheckedItem | Problem)[] {
  const most = context.config.limits.plan_steps;
  if (items.length > most) throw tooManySteps(most, `this has ${items.length}`);
  const earlier: (CheckedItem | null)[] = [];
  let reported: Problem | null = null;
  return items.map((item) => {
    const subject: Subject = {};
    const result = attempt(() => checkItem(extend(context, { subject }), item, earlier));
    const fault = result instanceof Problem ? result : null;
    earlier.push(result instanceof Problem ? null : result);
    // The audit event is about the item whose fault is reported.
    if (!reported || (fault && isRefusal(fault) && !isRefusal(reported))) {
      Object.assign(context.subject, subject);
      reported = fault;
    }
    return result;
  });
}

/** A refusal ends the proposal at once. Faults of input are all reported together, so that one more try can do. */
export function checkItems(context: CallContext, items: readonly BatchItem[], locate: Locate): CheckedItem[] {
  const results = checkEach(context, items);
  const faults = results.flatMap((result, index) =>
    result instanceof Problem ? [located(result, locate(index))] : [],
  );
  if (faults.length === 0) return results as CheckedItem[];
  throw faults.find(isRefusal) ?? invalidInput(faults.flatMap((fault) => fault.issues));
}

export function placeOfPick({ picks }: CheckedItem): string {
  return picks && "ids" in picks ? "/ids" : "/where";
}

/** Turns `ids` and `where` into ordinary items. `checked` are the `given` items, checked as they stand. */
export async function expandItems(
  context: CallContext,
  { items: given, locate }: { items: readonly BatchItem[]; locate: Locate },
  checked: readonly CheckedItem[],
): Promise<{ items: readonly CheckedItem[]; locate: Locate }> {
  if (!checked.some(({ picks }) => picks)) return { items: checked, locate };
  const picked: (string[] | null)[] = [];
  let spare = context.config.limits.plan_steps - given.length;
  for (const [index, item] of checked.entries()) {
    const ids = await pickedIds(context, item, spare + 1).catch((error: unknown) => {
      throw located(asFault(error), locate(index) + placeOfPick(item));
    });
    spare -= (ids?.length ?? 1) - 1;
    picked.push(ids);
  }
  const expanded = expand(given, picked);
  const places = expanded.map(({ from, within }) => locate(from) + within);
  const placeOf: Locate = (index) => places[index] ?? "";
  const items = expanded.map(({ item }) => item);
  return { items: checkItems(context, items, placeOf), locate: placeOf };
}

function subjectOf({ name, binding, operation }: CheckedItem): Subject {
  return { resource: name, connection: binding.connection.name, operation: operation.name };
}

export type NamedDraft = Draft & Pick<StepRow, "names">;

/** Reads the records and makes the Steps: all of them, or those that are `wanted`. */
export async function draftSteps(
  context: CallContext,
  planId: string,
  items: readonly CheckedItem[],
  locate: Locate,
  { wanted = () => true, ahead }: { wanted?: (index: number) => boolean; ahead?: WritesAhead } = {},
): Promise<NamedDraft[]> {
  const readers = readersFor(context, context.caller);
  const drafter = new Drafter(context.config.limits, readers, planId, ahead);
  const drafted: Extract<Drafted, { draft: Draft }>[] = [];
  for await (const each of drafter.draftEach([...items.entries()].filter(([index]) => wanted(index)))) {
    if ("fault" in each) {
      const item = items[each.index];
      if (item) Object.assign(context.subject, subjectOf(item));
      throw located(each.fault, locate(each.index));
    }
    drafted.push(each);
  }
  const names = await nameDrafts(context, readers, drafted);
  return drafted.map(({ draft }, at) => ({ ...draft, names: names[at] ?? null }));
}

export type Verified = { ok: boolean; code?: string; issues: Issue[]; changes: Change[] };

export function failedVerdict(fault: Problem, prefix: string): Verified {
  return { ok: false, code: fault.code, issues: issuesOf(fault, prefix), changes: [] };
}

const NO_PLAN = "00000000-0000-0000-0000-000000000000";

/** The checks of a proposal, item by item. It stores nothing and reserves nothing. */
export async function verifyItems(context: CallContext, items: readonly Item[]): Promise<Verified[]> {
  const drafter = new Drafter(context.config.limits, readersFor(context, context.caller), NO_PLAN);
  const verdicts: Verified[] = [];
  const entries: [number, CheckedItem][] = [];
  for (const [index, item] of checkEach(context, items).entries()) {
    if (item instanceof Problem) verdicts[index] = failedVerdict(item, "");
    else entries.push([index, item]);
  }
  for await (const each of drafter.draftEach(entries)) {
    verdicts[each.index] =
      "fault" in each
        ? failedVerdict(each.fault, "")
        : { ok: true, issues: [], changes: stored.content(each.draft).changes };
  }
  return verdicts;
}
