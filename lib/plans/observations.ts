import type { Resource } from "@/lib/contract/catalog";
import type { Baseline } from "@/lib/contract/records/diff";
import { declarationOf, valueAfter } from "@/lib/contract/records/fields";
import { finderIn, isMerged, itemsOf } from "@/lib/contract/records/merged-list";
import type { Prisma } from "@/lib/platform/database/rows";
import type { Json } from "@/lib/platform/json";
import type { Observation } from "./stored-step";

/** The Steps that observed a change of one of these records. */
export function observing(recordKeys: readonly string[]): Prisma.StepWhereInput {
  return { OR: recordKeys.map((key) => ({ observed: { contains: key } })) };
}

/** What a field that was `held` holds after an observed change. */
export function valueObserved(resource: Resource, held: Json | undefined, { field, value, was }: Observation): Json {
  const declared = declarationOf(resource, field);
  if (!isMerged(declared) || was === undefined) return valueAfter(resource, field, held, value);
  // Unlike a write, such a change can remove items.
  const findOld = finderIn(declared, was);
  const untouched = itemsOf(held).filter((item) => !findOld(item));
  return valueAfter(resource, field, untouched, value);
}

/** The baseline as these changes of its record have left it. */
export function baselineAfter(resource: Resource, baseline: Baseline, changes: readonly Observation[]): Baseline {
  const values = new Map(Object.entries(baseline));
  for (const change of changes) {
    if (values.has(change.field)) values.set(change.field, valueObserved(resource, values.get(change.field), change));
  }
  return Object.fromEntries(values);
}
