import type { CallContext } from "@/lib/calls/context";
import { RecordList } from "@/lib/calls/record-list";
import { recordId } from "@/lib/contract/records/target";
import { filterKeys, unique } from "@/lib/contract/values";
import type { BatchItem, Item, StepRef, Where } from "@/lib/plans/item";
import { isStepRef, replaceRefs } from "@/lib/plans/step-refs";
import { invalidInput, Problem } from "@/lib/platform/errors";
import type { CheckedItem } from "./check-item";

// An item with `ids` or `where` becomes one ordinary item for each record. Nothing after this knows the difference.

export function tooManySteps(most: number, has: string): Problem {
  return new Problem("too_large", `A Plan has at most ${most} Steps, and ${has}. Split it into several.`);
}

async function findMatches(context: CallContext, item: CheckedItem, where: Where, room: number): Promise<string[]> {
  const { resource, name } = item;
  const { list: listing } = resource.operations;
  const parent = filterKeys(item.target.parent, (param) => listing.supported && listing.parentParams.includes(param));
  const list = new RecordList(context, { resource: name, parent, ...where });
  const ids = new Set<string>();
  const { incomplete } = await list.scan(({ records }) => {
    for (const raw of records) ids.add(recordId(resource, raw) ?? "");
    return ids.size <= room;
  });
  // The Plan names its records, to those who may know them.
  const { parent: _, ...read } = list.describeRead(ids.size);
  context.subject.list = read;

  if (ids.size > room)
    throw tooManySteps(context.config.limits.plan_steps, `more than the ${room} records that it has room for match`);
  if (incomplete) throw new Problem("unavailable", `Not every match could be found. ${incomplete}`);
  if (ids.has("")) throw new Problem("app_error", 'The App lists a record without its id. Give "ids" instead.');
  if (ids.size > 0) return [...ids];
  throw invalidInput([{ path: "", message: `No ${resource.key} matches. Try the same filter in data_query.` }]);
}

/** The records that an item picks now, or null for an ordinary item. `room` is how many Steps it may become. */
export async function pickedIds(context: CallContext, item: CheckedItem, room: number): Promise<string[] | null> {
  if (!item.picks) return null;
  if ("where" in item.picks) return findMatches(context, item, item.picks.where, room);
  const ids = unique(item.picks.ids);
  if (ids.length <= room) return ids;
  throw tooManySteps(context.config.limits.plan_steps, `it has room for ${room} of these ${ids.length}`);
}

/** An ordinary item, the index of the given one that it came from, and the place within that. */
export type Expanded = { item: Item; from: number; within: string };

/** `$step` and `after` count the items as given, and come out counting Steps. */
export function expand(given: readonly BatchItem[], picked: readonly (readonly string[] | null)[]): Expanded[] {
  const indexes: number[][] = [];
  let count = 0;
  const moved = (ref: StepRef): StepRef => ({ ...ref, $step: indexes[ref.$step]?.[0] ?? count });
  const address = (value: string | StepRef): string | StepRef => (isStepRef(value) ? moved(value) : value);

  return given.flatMap(({ ids, where: _, ...item }, from) => {
    const common: Item = {
      ...item,
      id: item.id && address(item.id),
      parent: Object.fromEntries(Object.entries(item.parent ?? {}).map(([name, value]) => [name, address(value)])),
      input: item.input && replaceRefs(item.input, moved),
      after: unique(item.after ?? []).flatMap((index) => indexes[index] ?? count),
    };
    const each = picked[from]?.map((id) => ({
      item: { ...common, id },
      from,
      within: ids ? `/ids/${ids.indexOf(id)}` : "/where",
    }));
    const made = each ?? [{ item: common, from, within: "" }];
    indexes.push(made.map(() => count++));
    return made;
  });
}
