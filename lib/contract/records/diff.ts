import type { Change, Mismatch, Operation, Resource } from "@/lib/contract/catalog";
import { dropHidden, hiddenAt } from "@/lib/contract/hidden";
import { collect, filterKeys, isDigest, segmentsOf, unique } from "@/lib/contract/values";
import { type Json, type JsonObject, own } from "@/lib/platform/json";
import { digestIfLarge, withDigests } from "./digest";
import { declarationOf, fieldReader, isReadBack, sameValue, showsWritten, valueAfter } from "./fields";
import { counterparts, differingItems, finderIn, isMerged, itemsOf, itemWords, unheldItems } from "./merged-list";
import { visibleRecord } from "./record";
import { intendedValues, omittedProperties, writtenValues } from "./written-values";

/** What the stale check compares: values by field name, in the form in which they are written. */
export type Baseline = JsonObject;

/** A record without the nested places from which volatile fields are read, which would make their holders drift. */
function withoutVolatilePlaces(resource: Resource, raw: JsonObject): JsonObject {
  const places = [...resource.fields.values()].flatMap(({ declared }) =>
    declared.volatile && declared.read_at ? [segmentsOf(declared.read_at)] : [],
  );
  return dropHidden(hiddenAt(places), raw);
}

function isSteady(resource: Resource, name: string): boolean {
  return !declarationOf(resource, name).volatile && isReadBack(resource, name);
}

/** Reads for the stale check. A field that is absent counts as null, so that its arrival is a change. */
function baselineReader(resource: Resource, raw: JsonObject) {
  const [read, readSteady] = [fieldReader(resource, raw), fieldReader(resource, withoutVolatilePlaces(resource, raw))];
  return (name: string) => (isSteady(resource, name) ? readSteady(name) : read(name)) ?? null;
}

/** A record's visible fields, each in the form in which it is written. */
export function snapshotOf(resource: Resource, raw: JsonObject): JsonObject {
  const visible = visibleRecord(resource, raw);
  return { ...visible, ...collect([...Object.keys(visible), ...resource.fields.keys()], fieldReader(resource, raw)) };
}

/** How much a Step keeps of the values that it neither writes nor shows. */
const ROOM_FOR_THE_UNSHOWN = 8 * 1024;

/** A record's values as a Step stores them. Merged lists and references are compared by their parts, so they stay whole. */
export function storedValues(resource: Resource, values: JsonObject, shown: readonly string[]): JsonObject {
  return withDigests(values, ROOM_FOR_THE_UNSHOWN, (name) => {
    const declared = declarationOf(resource, name);
    return shown.includes(name) || isMerged(declared) || declared.references ? null : declared;
  });
}

function changeOf(resource: Resource, field: string, before: Json | undefined, after: Json): Change {
  const declared = declarationOf(resource, field);
  if (declared.appends) return { field, after, appended: true };
  if (before === undefined) return { field, after };
  if (!isMerged(declared) || !Array.isArray(after)) return { field, before, after };
  return {
    field,
    before: counterparts(declared, before, after),
    after,
    ...itemWords(declared, after, itemsOf(before)),
  };
}

/** `earlier` is what the Plan will have written by then, so that a reviewer sees the value that is really replaced. */
export function diffWrite(
  resource: Resource,
  operation: Operation,
  input: JsonObject,
  current: JsonObject | null,
  earlier: JsonObject = {},
): Change[] {
  const projected = (field: string, held: Json | undefined): Json | undefined => {
    const written = own(earlier, field);
    return written === undefined ? held : valueAfter(resource, field, held, written);
  };
  if (operation.kind === "delete") {
    const record = filterKeys(visibleRecord(resource, current ?? {}), (name) => isSteady(resource, name));
    return Object.entries(record).map(([field, held]) => {
      const [declared, before] = [declarationOf(resource, field), projected(field, held)];
      return { field, before, ...(isMerged(declared) && itemWords(declared, itemsOf(before), itemsOf(before))) };
    });
  }
  const read = fieldReader(resource, current);
  // An action's input is reviewed whole. The options of any other write are seen only here.
  const options = filterKeys(input, (name) => operation.kind !== "action" && operation.options.includes(name));
  return Object.entries({ ...intendedValues(resource, operation, input), ...options }).map(([field, after]) => {
    if (Object.hasOwn(options, field)) return { field, after, option: true };
    return changeOf(resource, field, operation.kind === "create" ? null : projected(field, read(field)), after);
  });
}

export function takeBaseline(
  resource: Resource,
  operation: Operation,
  input: JsonObject,
  current: JsonObject | null,
): Baseline {
  if (!current || operation.kind === "create") return {};
  const read = fieldReader(resource, current);
  const written = Object.keys(writtenValues(resource, operation, input, current));
  const compared = written.filter((name) => isReadBack(resource, name));
  // Should the record gain one of these, the update would clear it.
  const omitted = omittedProperties(resource, operation, input, current);
  const isKnown = written.length > 0 && compared.every((name) => read(name) !== undefined);
  if (isKnown) return collect([...compared, ...omitted], baselineReader(resource, current));

  const visible = Object.keys(visibleRecord(resource, withoutVolatilePlaces(resource, current)));
  const whole = [...visible, ...resource.fields.keys()].filter((name) => isSteady(resource, name));
  return collect(unique([...whole, ...compared, ...omitted]), baselineReader(resource, current));
}

function driftOf(resource: Resource, field: string, was: Json, is: Json, written: Json | undefined): Change | null {
  const declared = declarationOf(resource, field);
  if (sameValue(resource, field, was, is)) return null;
  if (isDigest(was)) return { field, before: was, after: digestIfLarge(declared, is) };
  const areLists = [was, is].every((value) => value === null || Array.isArray(value));
  if (!isMerged(declared) || !areLists) return { field, before: was, after: is };
  const counts = Array.isArray(written) ? finderIn(declared, written) : () => true;
  const before = differingItems(declared, was, is).filter(counts);
  const after = differingItems(declared, is, was).filter(counts);
  const items = [...before, ...after];
  return items.length > 0 ? { field, before, after, ...itemWords(declared, items, items) } : null;
}

/**
 * What has changed since the baseline was taken: `before` is what was approved, `after` what is there now. Of a merged
 * list that is in `written`, only the items written count.
 */
export function findDrift(
  resource: Resource,
  baseline: Baseline,
  current: JsonObject,
  written: JsonObject = {},
): Change[] {
  return compare(resource, baseline, baselineReader(resource, current), written);
}

/** Like `findDrift`, between two baselines. */
export function driftBetween(resource: Resource, earlier: Baseline, later: Baseline, written: JsonObject): Change[] {
  return compare(resource, earlier, (field) => own(later, field) ?? null, written);
}

function compare(resource: Resource, baseline: Baseline, read: (field: string) => Json, written: JsonObject): Change[] {
  // What has been hidden since is neither compared nor shown.
  return Object.entries(dropHidden(resource.dropped, baseline))
    .filter(([field]) => isReadBack(resource, field))
    .flatMap(([field, before]) => driftOf(resource, field, before, read(field), own(written, field)) ?? []);
}

/** How the visible fields differ from `before`, in which one that is absent counts as null. */
export function driftSince(resource: Resource, before: JsonObject, raw: JsonObject): Change[] {
  const absent = collect(Object.keys(snapshotOf(resource, raw)), () => null);
  return findDrift(resource, { ...absent, ...before }, raw);
}

/** The new values of the visible fields that differ from `before`. Of a merged list, the items that differ. */
export function changesSince(resource: Resource, before: JsonObject, raw: JsonObject): JsonObject {
  return Object.fromEntries(driftSince(resource, before, raw).map(({ field, after }) => [field, after ?? null]));
}

/** The visible fields that have a value, as the stale check would read them. */
export function comparedValues(resource: Resource, raw: JsonObject): JsonObject {
  return changesSince(resource, {}, raw);
}

export function findMismatches(resource: Resource, written: JsonObject, raw: JsonObject): Mismatch[] {
  const read = fieldReader(resource, raw);
  return Object.entries(dropHidden(resource.dropped, written)).flatMap(([field, expected]) => {
    const actual = read(field);
    if (actual === undefined || showsWritten(resource, field, actual, expected)) return [];
    const declared = declarationOf(resource, field);
    if (!isMerged(declared) || !Array.isArray(expected)) return [{ field, expected, actual }];
    const unheld = unheldItems(declared, actual, expected);
    const words = itemWords(declared, unheld, itemsOf(actual));
    return [{ field, expected: unheld, actual: counterparts(declared, actual, unheld), ...words }];
  });
}

/** The written fields that can be read back from this record. */
export function readableFields(resource: Resource, written: JsonObject, raw: JsonObject): string[] {
  const read = fieldReader(resource, raw);
  return Object.keys(written).filter((field) => read(field) !== undefined);
}
