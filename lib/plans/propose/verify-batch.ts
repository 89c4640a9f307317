import type { CallContext } from "@/lib/calls/context";
import { byteSize, roomFor } from "@/lib/calls/page-size";
import type { BatchItem } from "@/lib/plans/item";
import { Problem } from "@/lib/platform/errors";
import { expand, pickedIds } from "./expand-items";
import { asFault, checkEach, failedVerdict, placeOfPick, type Verified, verifyItems } from "./prepare";

type RecordVerdict = Verified & { id: string };

/** Of an item with `ids` or `where`, `records` has each record's own verdict, as far as the result has room. */
export type ItemVerdict = Verified & { matched?: number; records?: RecordVerdict[] };

/** One verdict for each item as it was given. */
export async function verifyBatch(context: CallContext, given: readonly BatchItem[]): Promise<ItemVerdict[]> {
  if (!given.some(({ ids, where }) => ids ?? where)) return verifyItems(context, given);
  const checked = checkEach(context, given);
  const faults = new Map<number, Verified>();
  const picked: (string[] | null)[] = [];
  let spare = context.config.limits.plan_steps - given.length;
  for (const [index, item] of checked.entries()) {
    const ids =
      item instanceof Problem ? item : await pickedIds(context, item, spare + 1).catch((error) => asFault(error));
    if (ids instanceof Problem) faults.set(index, failedVerdict(ids, item instanceof Problem ? "" : placeOfPick(item)));
    else spare -= (ids?.length ?? 1) - 1;
    picked.push(ids instanceof Problem ? null : ids);
  }
  const expanded = expand(given, picked);
  const verdicts = await verifyItems(
    context,
    expanded.map(({ item }) => item),
  );

  const byItem = given.map((): RecordVerdict[] => []);
  for (const [at, { item, from }] of expanded.entries())
    byItem[from]?.push({ id: String(item.id), ...(verdicts[at] as Verified) });
  const heads = byItem.map((records, index): ItemVerdict => {
    const { id: _, ...first } = records.find(({ ok }) => !ok) ?? (records[0] as RecordVerdict);
    return faults.get(index) ?? (picked[index] ? { ...first, changes: [], matched: records.length } : first);
  });
  const hasRoom = roomFor(context.resultBytes - byteSize(heads));
  return heads.map((head, index) => {
    const faultsFirst = byItem[index]?.toSorted((a, b) => Number(a.ok) - Number(b.ok));
    return head.matched ? { ...head, records: faultsFirst?.filter(hasRoom) } : head;
  });
}
