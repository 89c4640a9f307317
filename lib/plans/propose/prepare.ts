import { readersFor } from "@/lib/calls/app-reader";
import type { CallContext } from "@/lib/calls/context";
import type { Change } from "@/lib/contract/catalog";
import type { WritesAhead } from "@/lib/plans/follow-up/undo-order";
import type { Item } from "@/lib/plans/item";
import { nameDrafts } from "@/lib/plans/names/name-drafts";
import { stored } from "@/lib/plans/stored-step";
import type { StepRow } from "@/lib/platform/database/rows";
import { type Issue, invalidInput, Problem, pointer, under } from "@/lib/platform/errors";
import { type CheckedItem, checkItem } from "./check-item";
import { type Draft, Drafter } from "./draft-steps";

/** Where an item stands in the caller's request: "" for a single write. */
export type Locate = (index: number) => string;

export const inBatch: Locate = (index) => pointer("items", index);

function asFault(error: unknown): Problem {
  if (error instanceof Problem) return error;
  throw error;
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

function checkEach(context: CallContext, items: readonly Item[]): (CheckedItem | Problem)[] {
  const most = context.config.limits.plan_steps;
  if (items.length > most) {
    throw new Problem(
      "too_large",
      `A Plan has at most ${most} Steps, and this has ${items.length}. Split it into several.`,
    );
  }
  const earlier: (CheckedItem | null)[] = [];
  return items.map((item) => {
    try {
      const checked = checkItem(context, item, earlier);
      earlier.push(checked);
      return checked;
    } catch (error) {
      earlier.push(null);
      return asFault(error);
    }
  });
}

/** A refusal ends the proposal at once. Faults of input are all reported together, so that one more try can do. */
export function checkItems(context: CallContext, items: readonly Item[], locate: Locate): CheckedItem[] {
  const results = checkEach(context, items);
  const faults = results.flatMap((result, index) =>
    result instanceof Problem ? [located(result, locate(index))] : [],
  );
  if (faults.length === 0) return results as CheckedItem[];
  throw faults.find((fault) => fault.code !== "invalid_input") ?? invalidInput(faults.flatMap((fault) => fault.issues));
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
  const drafter = new Drafter(readers, planId, ahead);
  const fail = (index: number, error: unknown): never => {
    drafter.abandon();
    throw located(asFault(error), locate(index));
  };
  const entries = [...items.entries()].filter(([index]) => wanted(index));
  const records = await Promise.all(
    entries.map(([index, item]) => drafter.read(item).catch((error) => fail(index, error))),
  );
  const drafts = entries.map(([index, item], at) => {
    try {
      return drafter.draft(item, index, records[at] ?? null);
    } catch (error) {
      return fail(index, error);
    }
  });
  const drafted = drafts.map((draft, at) => ({ draft, raw: records[at]?.raw }));
  const names = await nameDrafts(context, readers, drafted);
  return drafts.map((draft, at) => ({ ...draft, names: names[at] ?? null }));
}

export type Verified = { ok: boolean; code?: string; issues: Issue[]; changes: Change[] };

const NO_PLAN = "00000000-0000-0000-0000-000000000000";

/** The checks of a proposal, item by item. It stores nothing and reserves nothing. */
export async function verifyItems(context: CallContext, items: readonly Item[]): Promise<Verified[]> {
  const drafter = new Drafter(readersFor(context, context.caller), NO_PLAN);
  const reads = checkEach(context, items).map(async (item) => {
    if (item instanceof Problem) throw item;
    return { item, record: await drafter.read(item) };
  });
  return (await Promise.allSettled(reads)).map((read, index) => {
    try {
      if (read.status === "rejected") throw read.reason;
      const { changes } = stored.content(drafter.draft(read.value.item, index, read.value.record));
      return { ok: true, issues: [], changes };
    } catch (error) {
      const fault = asFault(error);
      return { ok: false, code: fault.code, issues: issuesOf(fault, ""), changes: [] };
    }
  });
}
