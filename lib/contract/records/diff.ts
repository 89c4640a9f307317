import type { Change, Mismatch, Operation, Resource } from "@/lib/contract/catalog";
import { dropHidden, hiddenAt } from "@/lib/contract/hidden";
import { collect, filterKeys, segmentsOf, unique } from "@/lib/contract/values";
import type { JsonObject } from "@/lib/platform/json";
import { fieldReader, sameValue } from "./fields";
import { visibleRecord } from "./record";
import { intendedValues, writtenValues } from "./written-values";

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
  const declared = resource.fields.get(name)?.declared;
  return !declared?.volatile && !declared?.write_only;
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

export function diffWrite(
  resource: Resource,
  operation: Operation,
  input: JsonObject,
  current: JsonObject | null,
): Change[] {
  if (operation.kind === "delete") {
    const record = filterKeys(visibleRecord(resource, current ?? {}), (name) => isSteady(resource, name));
    return Object.entries(record).map(([field, before]) => ({ field, before }));
  }
  const read = fieldReader(resource, current);
  // An action's input is reviewed whole. The options of any other write are seen only here.
  const options = filterKeys(input, (name) => operation.kind !== "action" && operation.options.includes(name));
  return Object.entries({ ...intendedValues(resource, operation, input), ...options }).map(([field, after]) => {
    if (Object.hasOwn(options, field)) return { field, after };
    const before = operation.kind === "create" ? null : read(field);
    return before === undefined ? { field, after } : { field, before, after };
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
  const compared = written.filter((name) => !resource.fields.get(name)?.declared.write_only);
  const isKnown = written.length > 0 && compared.every((name) => read(name) !== undefined);
  if (isKnown) return collect(compared, baselineReader(resource, current));

  const visible = Object.keys(visibleRecord(resource, withoutVolatilePlaces(resource, current)));
  const whole = [...visible, ...resource.fields.keys()].filter((name) => isSteady(resource, name));
  return collect(unique([...whole, ...compared]), baselineReader(resource, current));
}

/** What has changed since the baseline was taken: `before` is what was approved, `after` what is there now. */
export function findDrift(resource: Resource, baseline: Baseline, current: JsonObject): Change[] {
  const read = baselineReader(resource, current);
  // What has been hidden since is neither compared nor shown, and a write_only field has nothing to compare with.
  return Object.entries(dropHidden(resource.dropped, baseline))
    .filter(([field]) => !resource.fields.get(field)?.declared.write_only)
    .map(([field, before]) => ({ field, before, after: read(field) }))
    .filter(({ field, before, after }) => !sameValue(resource, field, before, after));
}

/** The visible fields that differ from `before`, with the values that the stale check would read. */
export function changesSince(resource: Resource, before: JsonObject, raw: JsonObject): JsonObject {
  const absent = collect(Object.keys(snapshotOf(resource, raw)), () => null);
  const drift = findDrift(resource, { ...absent, ...before }, raw);
  return Object.fromEntries(drift.map(({ field, after }) => [field, after ?? null]));
}

/** The visible fields that have a value, as the stale check would read them. */
export function comparedValues(resource: Resource, raw: JsonObject): JsonObject {
  return changesSince(resource, {}, raw);
}

export function findMismatches(resource: Resource, written: JsonObject, raw: JsonObject): Mismatch[] {
  const read = fieldReader(resource, raw);
  return Object.entries(dropHidden(resource.dropped, written)).flatMap(([field, expected]) => {
    const actual = read(field);
    return actual === undefined || sameValue(resource, field, expected, actual) ? [] : [{ field, expected, actual }];
  });
}

/** The written fields that can be read back from this record. */
export function readableFields(resource: Resource, written: JsonObject, raw: JsonObject): string[] {
  const read = fieldReader(resource, raw);
  return Object.keys(written).filter((field) => read(field) !== undefined);
}
