import { canonicalText, unique } from "@/lib/contract/values";
import { isObject, type Json, own } from "@/lib/platform/json";

type Items = Map<string, Json>;

function textOf(value: unknown): string {
  return canonicalText(JSON.parse(JSON.stringify(value ?? null)));
}

export function isSame(a: unknown, b: unknown): boolean {
  return textOf(a) === textOf(b);
}

export function nameOf(item: Json | undefined): Json | undefined {
  return (isObject(item) && (item.name || item.group || item.binding)) || undefined;
}

/** A list's items, each known by its name if it has one, and otherwise by its value. */
export function itemsOf(list: readonly Json[]): Items {
  const items: Items = new Map();
  for (const item of list) {
    let id = textOf(nameOf(item) ?? item);
    while (items.has(id)) id += " again";
    items.set(id, item);
  }
  return items;
}

/**
 * For each list in two nameless rows, the share of its items that both have. None if they differ in anything else: what
 * one person adds to a deny must not end up in another's allow.
 */
function sharesOf(old: Json, row: Json): number[] {
  if (!isObject(old) || !isObject(row) || nameOf(old) || nameOf(row)) return [];
  const shares: number[] = [];
  for (const key of unique([...Object.keys(old), ...Object.keys(row)])) {
    const [before, after] = [own(old, key), own(row, key)];
    if (Array.isArray(before) && Array.isArray(after))
      shares.push(before.filter((item) => after.includes(item)).length / (unique([...before, ...after]).length || 1));
    else if (!isSame(before, after)) return [];
  }
  return shares;
}

/**
 * The items of a changed list. A nameless row that was edited is known as the row of `base` that it replaced, which is
 * the missing one that it is most like. Where `isStrict`, each of its lists must have kept an item, and otherwise one.
 */
export function itemsSince(base: Items, list: readonly Json[], isStrict = (_id: string) => false): Items {
  const items = itemsOf(list);
  const [gone, added] = [[...base].filter(([id]) => !items.has(id)), [...items].filter(([id]) => !base.has(id))];
  const pairs = gone.flatMap(([oldId, old]) =>
    added.flatMap(([id, row]) => {
      const shares = sharesOf(old, row);
      const likeness = shares.reduce((sum, share) => sum + share, 0);
      return likeness === 0 || (isStrict(oldId) && shares.includes(0)) ? [] : { oldId, id, likeness };
    }),
  );
  const replaced = new Map<string, string>();
  for (const { oldId, id } of pairs.sort((a, b) => b.likeness - a.likeness)) {
    if (!replaced.has(id) && ![...replaced.values()].includes(oldId)) replaced.set(id, oldId);
  }
  return new Map([...items].map(([id, item]) => [replaced.get(id) ?? id, item]));
}
