import { z } from "zod";
import type { Resource } from "@/lib/contract/catalog";
import { add, type Decimal, decimalOf, decimalToJson, ZERO } from "@/lib/contract/records/decimal";
import { fieldReader } from "@/lib/contract/records/fields";
import { readsHidden } from "@/lib/contract/records/label";
import { fieldFault, listedRecord } from "@/lib/contract/records/record";
import { canonicalText, textOf, unique, valueOfField } from "@/lib/contract/values";
import { quote } from "@/lib/platform/choices";
import { type Issue, invalidInput } from "@/lib/platform/errors";
import type { Json, JsonObject } from "@/lib/platform/json";
import { jsonSchema } from "@/lib/platform/schemas";
import { readersFor } from "./app-reader";
import { isReadable } from "./authorize";
import type { CallContext } from "./context";
import { type Budget, embeddedNames, NameFinder } from "./name-finder";
import { roomFor } from "./page-size";
import { RecordList, type Selection } from "./record-list";

export const aggregateSchema = z.object({
  groups: z.array(
    z.object({
      value: jsonSchema.describe("Null for records that have none, and without group_by."),
      label: z.string().optional().describe("The name of the record that the value refers to."),
      count: z.number(),
      sums: z.record(z.string(), z.union([z.number(), z.string()])).describe("A string where no number is exact."),
    }),
  ),
  scanned: z.number().describe("How many records were read. The App's own total may have spared the rest."),
  complete: z.boolean(),
  note: z.string().optional().describe("Why it is not complete, or which field no record had."),
});
export type Aggregate = z.output<typeof aggregateSchema>;

export interface AggregateArguments extends Selection {
  group_by?: string;
  sum?: string[];
}

type Group = { value: Json; count: number; sums: Decimal[] };

/** These two keep the memory of a call level, however long the list is. */
const MOST_GROUPS = 1_000;
const MOST_VALUE_CHARACTERS = 1_000_000;
const NAMES: Budget = { reads: 100, ms: 5_000 };

function checkNames(resource: Resource, { group_by, sum = [] }: AggregateArguments): void {
  const issues: Issue[] = [];
  const check = (path: string, message: string | null): void => void (message && issues.push({ path, message }));
  if (group_by !== undefined) check("/group_by", fieldFault(resource, group_by));
  for (const [at, name] of sum.entries()) {
    const type = resource.fields.get(name)?.type ?? "";
    const notNumeric = /^(boolean|array|object)$/.test(type)
      ? `${name} is of type ${type}. Name a numeric field.`
      : null;
    check(`/sum/${at}`, fieldFault(resource, name) ?? notNumeric);
  }
  if (issues.length > 0) throw invalidInput(issues);
}

/** Counts and sums records as they pass, and keeps none of them. */
class Tally {
  readonly groups = new Map<string, Group>();
  /** The fields that no record has had so far. */
  readonly unseen: Set<string>;
  isFull = false;
  #characters = 0;
  readonly #resource: Resource;
  readonly #by: string | undefined;
  readonly #summed: readonly string[];

  constructor(resource: Resource, { group_by, sum = [] }: AggregateArguments) {
    this.#resource = resource;
    this.#by = group_by;
    this.#summed = sum;
    this.unseen = new Set(group_by === undefined ? sum : [group_by, ...sum]);
    if (group_by === undefined) this.#groupOf(null);
  }

  /** Whether the record began a group. */
  add(raw: JsonObject): boolean {
    const [read, listed] = [fieldReader(this.#resource, raw), listedRecord(this.#resource, raw)];
    const valueIn = (name: string): Json => {
      // A reference counts by its id, also where the record shows an object.
      const value = read(name) ?? valueOfField(listed, name);
      if (value !== undefined) this.unseen.delete(name);
      return value ?? null;
    };
    const amounts = this.#summed.map((name, at) => amountOf(valueIn(name), name, at));
    const value = this.#by === undefined ? null : valueIn(this.#by);
    const values = !Array.isArray(value) ? [value] : value.length > 0 ? value : [null];
    const before = this.groups.size;
    for (const group of unique(values.map((each) => this.#groupOf(each)))) {
      if (!group) continue;
      group.count++;
      group.sums = amounts.map((amount, at) => add(group.sums[at] ?? ZERO, amount));
    }
    return this.groups.size > before;
  }

  #groupOf(value: Json): Group | null {
    const key = canonicalText(value);
    const known = this.groups.get(key);
    if (known) return known;
    this.#characters += key.length;
    this.isFull ||= this.groups.size >= MOST_GROUPS || this.#characters > MOST_VALUE_CHARACTERS;
    if (this.isFull) return null;
    const group = { value, count: 0, sums: [] };
    this.groups.set(key, group);
    return group;
  }
}

function amountOf(value: Json, field: string, at: number): Decimal {
  const amount = value === null || value === "" ? ZERO : decimalOf(value);
  if (amount) return amount;
  const message = `A record holds something in ${quote(field)} that is no number. Name a numeric field.`;
  throw invalidInput([{ path: `/sum/${at}`, message }]);
}

/** The Resource whose ids a field holds, if the caller may be told what its records are called. */
function namedBy({ caller }: CallContext, { bound }: RecordList, field = ""): Resource | null {
  const named = bound.binding.app.resources.get(bound.resource.fields.get(field)?.references ?? "");
  return named && isReadable(caller, bound.binding, named) && !readsHidden(named, named.displayField) ? named : null;
}

export async function aggregateRecords(context: CallContext, args: AggregateArguments): Promise<Aggregate> {
  const { group_by, sum = [] } = args;
  const list = new RecordList(context, args);
  const { binding, resource } = list.bound;
  checkNames(resource, args);
  const tally = new Tally(resource, args);
  const named = namedBy(context, list, group_by);
  const names = new NameFinder();
  const scope = { binding, parent: list.target.parent };

  let counted: number | undefined;
  let isTotalEnough = group_by === undefined && sum.length === 0 && list.isTotalOurs;
  const { scanned, incomplete } = await list.scan(({ records, next, total }) => {
    // A total that the first page already reaches, while more follow, counts something else.
    if (isTotalEnough && next !== null && total !== undefined && total > records.length) counted = total;
    isTotalEnough = false;
    for (const raw of records) {
      if (!tally.add(raw) || !named) continue;
      names.add(
        scope,
        embeddedNames(resource, raw).filter(({ from }) => from?.field === group_by),
      );
    }
    return counted === undefined && !tally.isFull;
  });
  context.subject.list = list.describeRead(counted ?? scanned);

  const groups = [...tally.groups.values()].sort((a, b) => b.count - a.count);
  const referenceOf = ({ value }: Group) => {
    const id = textOf(value);
    return named && id ? [{ resource: named, id }] : [];
  };
  const wanted = groups.flatMap(referenceOf).map((reference) => ({ scope, reference }));
  if (wanted.length > 0) await names.lookUp(context, readersFor(context, context.caller), wanted, NAMES);
  const shown = groups
    .map((group) => ({
      value: group.value,
      label: referenceOf(group).map((reference) => names.get(scope, reference)?.name)[0],
      count: counted ?? group.count,
      sums: Object.fromEntries(sum.map((name, at) => [name, decimalToJson(group.sums[at] ?? ZERO)])),
    }))
    .filter(roomFor(context.resultBytes));

  const faults = [
    incomplete,
    tally.isFull &&
      `Counting stopped at ${groups.length} groups. Choose a group_by with fewer values, or add a filter.`,
    shown.length < groups.length && `Only the ${shown.length} largest of ${groups.length} groups fit in a result.`,
  ].filter(Boolean);
  const unseen = scanned > 0 && tally.unseen.size > 0 ? [...tally.unseen].join(", ") : null;
  const notes = [
    ...faults,
    ...(unseen ? [`No listed record has ${unseen}. The App may give it only in data_detail.`] : []),
  ];
  return { groups: shown, scanned, complete: faults.length === 0, note: notes.join(" ") || undefined };
}
