import type { App, Mismatch, Operation, Resource } from "@/lib/contract/catalog";
import { comparisonFor } from "@/lib/contract/records/compare";
import { isReadBack } from "@/lib/contract/records/fields";
import type { Comparison } from "@/lib/contract/schema/field";
import { canonicalText, segmentsOf, unique } from "@/lib/contract/values";
import type { Attempt, StepContent } from "@/lib/plans/stored-step";
import { isObject, type Json, type JsonObject, own, stringifyJson } from "@/lib/platform/json";

/** A Step that may show a habit. `app`, `resource` and `operation` are those of the App's present revision. */
export interface TroubledStep {
  readonly app: App;
  readonly resource: Resource;
  readonly operation: Operation;
  readonly content: Pick<StepContent, "changes" | "written">;
  readonly mismatches: readonly Mismatch[];
  readonly attempt: Attempt | undefined;
  /** The fields of an existing record that its read back showed with a new value. */
  readonly changed: readonly string[];
}

/**
 * Something that an App seems to do, and the keys that say so in a Contract. The sentence follows the App's name, and
 * holds no record's values. No key here is an effect or a route, so no correction can let a write skip review.
 */
export type Habit = { sentence: string } & (
  | { on: "field"; field: string; keys: JsonObject }
  | { on: "operation"; keys: JsonObject }
  | { on: "app"; keys: JsonObject }
);

const IGNORED: Record<Comparison, string> = {
  text: "quotes around a value",
  number: "how a number is written",
  line_ends: "line ends",
  trim: "spaces at either end",
  ignore_case: "letter case",
  color: "how a colour is written",
  date: "a time of midnight",
  empty: "how an empty value is written",
};
/** Of the record itself, unlike `fixed_version_id` or `api_version`. */
const VERSION = /^(lock|row|record|entity|resource|object)?_?(version|revision|rev)(_?number)?$|^sync_?token$/i;
const LAST_CHANGE = /updated|modified|changed|edited/i;
const TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/;
const list = new Intl.ListFormat("en");

function labelOf(resource: Resource, field: string): string {
  return `“${resource.fields.get(field)?.label ?? field}”`;
}

function isRaisedByOne({ expected, actual }: Mismatch): boolean {
  return /^\d+$/.test(String(expected)) && String(actual) === String(BigInt(String(expected)) + 1n);
}

function sendsVersion({ resource, operation }: TroubledStep, field: string): Habit | null {
  if (operation.versionField !== null) return null;
  if (!resource.fields.has(field) || !operation.onRecord || !resource.operations.detail.supported) return null;
  const sentence = `seems to keep the record's version in ${labelOf(resource, field)}. Have the gateway send the version that it has just read with ${operation.name}.`;
  return { on: "operation", keys: { version_field: field }, sentence };
}

/** The key by which the App kept every written item, and others beside them. */
function mergeKeyOf(written: Json[], held: Json[]): string | undefined {
  const [first] = written;
  if (!isObject(first) || held.length <= written.length) return undefined;
  const isKept = (item: Json): boolean =>
    isObject(item) &&
    held.some((other) => isObject(other) && Object.keys(item).every((key) => comparisonFor(item[key], other[key])));
  return written.every(isKept) ? ["id", "key", "name"].find((key) => Object.hasOwn(first, key)) : undefined;
}

function habitOfWrittenField(step: TroubledStep, mismatch: Mismatch): Habit | null {
  const { field, expected, actual } = mismatch;
  const label = labelOf(step.resource, field);
  const habit = (keys: JsonObject, sentence: string): Habit => ({ on: "field", field, keys, sentence });
  const before = step.content.changes.find((change) => change.field === field)?.before;
  const isUnchanged = before !== undefined && canonicalText(before) === canonicalText(actual);

  if (VERSION.test(field) && isRaisedByOne(mismatch)) return sendsVersion(step, field);
  const ways = comparisonFor(expected, actual);
  // An App that kept the old value may have ignored the write, and to compare loosely would hide that.
  if (ways && ways.length > 0 && !isUnchanged) {
    const compare = unique([step.resource.fields.get(field)?.declared.compare ?? [], ways].flat());
    const ignored = list.format(ways.map((way) => IGNORED[way]));
    return habit({ compare }, `stores ${label} in its own spelling. Ignore ${ignored} when comparing it.`);
  }
  if (expected === null && isUnchanged)
    return habit({ clear_with: "" }, `ignores a null for ${label}. Clear it by sending an empty text instead.`);
  if (typeof expected === "string" && typeof actual === "string" && typeof before === "string" && before !== "") {
    const isAppended = actual.startsWith(before) && actual.endsWith(expected) && !isUnchanged;
    return isAppended ? habit({ appends: true }, `adds to ${label}, and overwrites nothing. Show it as added.`) : null;
  }
  if (!Array.isArray(expected) || !Array.isArray(actual)) return null;
  const sorted = (items: Json[]): string => items.map(canonicalText).sort().join();
  if (sorted(expected) === sorted(actual))
    return habit({ unordered: true }, `keeps ${label} in an order of its own. Ignore the order when comparing it.`);
  const key = mergeKeyOf(expected, actual);
  if (key === undefined) return null;
  return habit(
    { merge_by: key },
    `merges the items of ${label} by their ${key}. Show and compare only those that are written.`,
  );
}

function habitOfOtherField(step: TroubledStep, mismatch: Mismatch): Habit | null {
  const { resource, operation, content } = step;
  const { field, actual } = mismatch;
  if (resource.fields.get(field)?.declared.volatile) return null;
  const label = labelOf(resource, field);
  const isEmptied = actual === null || ["[]", '""'].includes(stringifyJson(actual));
  const isWritable =
    isObject(operation.inputSchema?.properties) && own(operation.inputSchema.properties, field) !== undefined;
  if (isEmptied && isWritable && operation.kind === "update") {
    const sentence = `seems to clear the fields that ${operation.name} leaves out. Send their present values along with each change.`;
    return { on: "operation", keys: { replaces: true }, sentence };
  }
  const isVersion = VERSION.test(field) && isRaisedByOne(mismatch);
  const isTime = typeof actual === "string" && TIME.test(actual);
  const isLastChange = isTime && LAST_CHANGE.test(field);
  // Any other field that an agent can write is more likely to have been edited by someone else at that moment.
  if (isWritable && !isLastChange) return isVersion ? sendsVersion(step, field) : null;
  if (isVersion || isLastChange || (isTime && mismatch.expected !== null)) {
    const sentence = `seems to change ${label} with every write. Ignore it when checking a record for changes.`;
    return { on: "field", field, keys: { volatile: true }, sentence };
  }
  const written = content.changes.map((change) => change.field).filter((name) => resource.fields.has(name));
  if (written.length === 0) return null;
  const follows = unique([...(resource.fields.get(field)?.declared.follows ?? []), ...written]);
  const causes = new Intl.ListFormat("en", { type: "disjunction" }).format(
    written.map((name) => labelOf(resource, name)),
  );
  const sentence = `seems to change ${label} when ${causes} is written. Count that as part of such a write.`;
  return { on: "field", field, keys: { follows }, sentence };
}

function habitOfAnswer(step: TroubledStep): Habit | null {
  const { app, resource, operation, attempt, content } = step;
  const { clue, error } = attempt?.evidence ?? {};
  const onOperation = (keys: JsonObject, sentence: string): Habit => ({ on: "operation", keys, sentence });
  // To replace a condition that the Contract has would hide the errors that it finds.
  if (clue?.key === "success" && isObject(clue.value) && !operation.http.success) {
    const sentence = "reports errors inside answers that otherwise mean success. Count such an answer as a refusal";
    const keys = { http: { success: clue.value } };
    // A record with a field of that name would pass for a refusal.
    const [name = ""] = segmentsOf(String(clue.value.at));
    if (![...app.resources.values()].some(({ fields }) => fields.has(name)))
      return { on: "app", keys, sentence: `${sentence}.` };
    return resource.fields.has(name) ? null : onOperation(keys, `${sentence} of ${operation.name}.`);
  }
  if (clue?.key === "record_at") {
    const sentence = `answers ${operation.name} with the record in another place than the Contract says. Read it from there.`;
    return onOperation({ http: { record_at: clue.value } }, sentence);
  }
  if (clue?.key === "if_match")
    return onOperation(
      { if_match: clue.value },
      `refuses ${operation.name} without the record's ETag. Send it as If-Match.`,
    );
  if (attempt?.outcome === "pending" && operation.kind === "action" && !operation.probe && !operation.sets) {
    const sentence = `queues ${operation.name}, and nothing shows when it is done. Count being queued as its success.`;
    return onOperation({ pending: { final: true } }, sentence);
  }
  const refusal = attempt?.outcome === "refused" ? (error?.detail ?? "") : "";
  const [cleared, ...alsoCleared] = content.changes.filter(({ after, option }) => after === null && !option);
  if (cleared && alsoCleared.length === 0 && resource.fields.has(cleared.field) && /\bnull\b/i.test(refusal)) {
    const sentence = `refuses a null for ${labelOf(resource, cleared.field)}. Clear it by sending an empty text instead.`;
    return { on: "field", field: cleared.field, keys: { clear_with: "" }, sentence };
  }
  const blamesVersion = /version|revision|stale|sync.?token/i.test(refusal);
  const unsent = [...resource.fields.keys()].filter(
    (name) => VERSION.test(name) && !Object.hasOwn(content.written, name),
  );
  const [field, ...others] = blamesVersion ? unsent : [];
  return field !== undefined && others.length === 0 ? sendsVersion(step, field) : null;
}

/** A field that had no old value to show, though it could be read once it was written. */
function habitsOfAbsentFields({ resource, content, changed }: TroubledStep): Habit[] {
  return content.changes
    .filter(({ field, before, option }) => before === undefined && !option && changed.includes(field))
    .filter(({ field }) => resource.fields.has(field) && isReadBack(resource, field))
    .map(({ field }) => {
      const sentence = `leaves ${labelOf(resource, field)} out of a record while it has no value. Count that as empty, so that a first value can be undone.`;
      return { on: "field", field, keys: { absent_when_unset: true }, sentence };
    });
}

/** The habits that would explain what went wrong with a Step. */
export function habitsOf(step: TroubledStep): Habit[] {
  const ofFields = step.mismatches.map((mismatch) =>
    mismatch.outside_diff ? habitOfOtherField(step, mismatch) : habitOfWrittenField(step, mismatch),
  );
  return [habitOfAnswer(step), ...ofFields, ...habitsOfAbsentFields(step)].filter((habit) => habit !== null);
}
