import type { Change } from "@/lib/contract/catalog";
import type { DeclaredField } from "@/lib/contract/schema/contract";
import { collect, textOf, unique } from "@/lib/contract/values";
import { isObject, type Json, type JsonObject, own } from "@/lib/platform/json";
import { isSame } from "./compare";

/** The members by which a person knows an item. */
export const NAMING_MEMBERS = ["name", "label", "title"];

/** A field that is a list which the App merges by key. */
export type MergedList = DeclaredField & { merge_by: string };

export function isMerged(declared: DeclaredField): declared is MergedList {
  return declared.merge_by !== undefined;
}

export function itemsOf(list: Json | undefined): Json[] {
  return Array.isArray(list) ? list : [];
}

/** As text, since an App takes "3" for 3. Null for an item without one, which is new. */
export function keyOf({ merge_by }: MergedList, item: Json): string | null {
  return isObject(item) ? textOf(own(item, merge_by)) : null;
}

export function nameOf(item: Json | undefined): string | null {
  const names = isObject(item) ? NAMING_MEMBERS.map((member) => own(item, member)) : [];
  return names.filter((name) => typeof name === "string").find(Boolean) ?? null;
}

/** Finds the item of `list` that has the same key as another. */
export function finderIn(field: MergedList, list: Json | undefined): (item: Json) => JsonObject | undefined {
  const items = itemsOf(list).filter(isObject);
  const byKey = new Map(items.map((item) => [keyOf(field, item), item]));
  byKey.delete(null);
  return (item) => byKey.get(keyOf(field, item));
}

/** The list once the App has merged `written` into it. */
export function mergeItems(field: MergedList, held: Json | undefined, written: Json): Json[] {
  const [findHeld, findWritten] = [finderIn(field, held), finderIn(field, written)];
  const kept = itemsOf(held).map((item) => (isObject(item) ? { ...item, ...findWritten(item) } : item));
  return [...kept, ...itemsOf(written).filter((item) => !findHeld(item))];
}

/** The held items that `written` names, each with only the members that it writes. */
export function counterparts(field: MergedList, held: Json, written: Json): JsonObject[] {
  const findHeld = finderIn(field, held);
  return itemsOf(written).flatMap((item) => {
    const found = findHeld(item);
    return found && isObject(item) ? [collect(Object.keys(item), (member) => own(found, member) ?? null)] : [];
  });
}

function hasMembers(field: MergedList, held: JsonObject, wanted: JsonObject, members: readonly string[]): boolean {
  return members.every(
    (member) => member === field.merge_by || isSame(field, own(held, member) ?? null, own(wanted, member) ?? null),
  );
}

/** The written items that the list does not hold. Members that the App adds to an item do not count. */
export function unheldItems(field: MergedList, held: Json, written: Json): Json[] {
  const findHeld = finderIn(field, held);
  return itemsOf(written).filter((item) => {
    if (!isObject(item)) return !itemsOf(held).some((other) => isSame(field, item, other));
    const candidates = keyOf(field, item) === null ? itemsOf(held).filter(isObject) : [findHeld(item) ?? {}];
    const isMissing = Object.keys(item).length === 1 && keyOf(field, item) !== null && !findHeld(item);
    return isMissing || !candidates.some((other) => hasMembers(field, other, item, Object.keys(item)));
  });
}

/** The items of `list` that `other` lacks, or holds otherwise. */
export function differingItems(field: MergedList, list: Json, other: Json): Json[] {
  const findOther = finderIn(field, other);
  return itemsOf(list).filter((item) => {
    const found = findOther(item);
    if (!found || !isObject(item)) return !itemsOf(other).some((each) => isSame(field, item, each));
    return !hasMembers(field, found, item, unique([...Object.keys(item), ...Object.keys(found)]));
  });
}

/** What a line about some of a list's items says besides them: their key, and the names that `held` gives them. */
export function itemWords(field: MergedList, shown: Json[], held: Json[]): Pick<Change, "merge_by" | "item_names"> {
  const findHeld = finderIn(field, held);
  const names = shown.flatMap((item) => {
    const name = nameOf(findHeld(item));
    return name === null ? [] : [[keyOf(field, item), name]];
  });
  return { merge_by: field.merge_by, ...(names.length > 0 && { item_names: Object.fromEntries(names) }) };
}
