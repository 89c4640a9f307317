import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import type { AppReader, ReaderFor } from "@/lib/calls/app-reader";
import { embeddedNames, type RecordName } from "@/lib/calls/name-finder";
import type { RawRecord } from "@/lib/connectors/connector";
import type { Resource, Target } from "@/lib/contract/catalog";
import { diffWrite, snapshotOf, storedValues, takeBaseline } from "@/lib/contract/records/diff";
import { declarationOf, valueAfter } from "@/lib/contract/records/fields";
import { recordLabel, recordUrl } from "@/lib/contract/records/label";
import { fieldsChangingWith } from "@/lib/contract/records/outside-diff";
import { parentTarget, recordId } from "@/lib/contract/records/target";
import { omittedProperties, writtenValues } from "@/lib/contract/records/written-values";
import { propertiesOf } from "@/lib/contract/schema/json-schema";
import { filterKeys, unique } from "@/lib/contract/values";
import type { WritesAhead } from "@/lib/plans/follow-up/undo-order";
import { markerOf } from "@/lib/plans/step";
import { isStepRef, placeholderFor, replaceRefs } from "@/lib/plans/step-refs";
import { encode, STEP_FORMAT, type StepContent } from "@/lib/plans/stored-step";
import type { StepKind, StepRow } from "@/lib/platform/database/rows";
import { Problem } from "@/lib/platform/errors";
import { type JsonObject, own, stringifyJson } from "@/lib/platform/json";
import type { Limits } from "@/lib/platform/limits";
import { isMasked } from "@/lib/upstream/redact";
import type { CheckedItem } from "./check-item";

export type Draft = Pick<
  StepRow,
  | "index"
  | "binding"
  | "connectionId"
  | "operation"
  | "kind"
  | "recordId"
  | "recordKey"
  | "targetLabel"
  | "recordUrl"
  | "reason"
  | "dependsOn"
  | "content"
  | "record"
  | "baseline"
>;

/** `embedded` are the names of other records that the Step's own holds. */
export type Drafted = { index: number } & ({ draft: Draft; embedded: RecordName[] } | { fault: Problem });

const READS_AT_ONCE = 8;
const READS_AHEAD = 12;

/** What the Steps so far will have done to one record. */
type Projection = {
  lastStep: number | null;
  values: JsonObject;
  changing: string[];
  opaque: boolean;
  deleted: boolean;
};

/** Records arrive in bursts. Others get the thread between two of them, and twice as long as a large one kept it. */
function giveWay(keptMs: number): Promise<void> {
  return keptMs < 1 ? nextTurn() : sleep(keptMs * 2);
}

/** Turns checked items into Steps, in order, each seeing what the earlier ones will do. */
export class Drafter {
  readonly #planId: string;
  readonly #located = new Map<CheckedItem, Target>();
  readonly #readers: ReaderFor;
  readonly #ahead: WritesAhead;
  readonly #turns = pLimit(READS_AT_ONCE);
  readonly #projections = new Map<string, Projection>();

  readonly #mostBytes: number;
  #bytes = 0;

  constructor({ plan_bytes }: Limits, readers: ReaderFor, planId: string, ahead: WritesAhead = new Map()) {
    this.#mostBytes = plan_bytes;
    this.#readers = readers;
    this.#planId = planId;
    this.#ahead = ahead;
  }

  /**
   * Drafts the items in order, each as soon as its record is there. Only a few records are held at a time, and too large
   * a Plan is refused before the rest is read.
   */
  async *draftEach(entries: readonly (readonly [index: number, item: CheckedItem])[]): AsyncGenerator<Drafted> {
    const addressOf = ({ name, target }: CheckedItem): string => JSON.stringify([name, target.parent, target.id]);
    const lastUses = new Map(entries.map(([index, item]) => [addressOf(item), index]));
    const reads: Promise<RawRecord | null>[] = [];
    const upcoming = entries.values();
    try {
      for (const [index, item] of entries) {
        while (reads.length < READS_AHEAD) {
          const { value: next } = upcoming.next();
          if (!next) break;
          const read = this.#read(next[1]);
          // Its fault is reported in its turn.
          read.catch(() => {});
          reads.push(read);
        }
        try {
          const found = (await reads.shift()) ?? null;
          const started = performance.now();
          const draft = this.#draft(item, index, found);
          if (reads.length > 0) await giveWay(performance.now() - started);
          if (lastUses.get(addressOf(item)) === index) this.#readerFor(item).release(item.resource, item.target, found);
          yield { index, draft, embedded: found ? embeddedNames(item.resource, found.raw) : [] };
        } catch (error) {
          if (!(error instanceof Problem)) throw error;
          yield { index, fault: error };
        }
      }
    } finally {
      this.#turns.clearQueue();
    }
  }

  /** Reads the item's record, or for a create its parent. Null where there is nothing to read yet. */
  async #read(item: CheckedItem): Promise<RawRecord | null> {
    const found = await this.#readRecord(item);
    await this.#readerFor(item).connector.requireCallable(item.operation);
    return found;
  }

  #readRecord(item: CheckedItem): Promise<RawRecord | null> {
    if (isStepRef(item.id) || Object.values(item.parent).some(isStepRef)) {
      return item.operation.onRecord && !isStepRef(item.id) ? Promise.reject(underNewParent()) : Promise.resolve(null);
    }
    const { resource, target } = item;
    return this.#turns(async () => {
      this.#count(0);
      const reader = this.#readerFor(item);
      this.#located.set(item, await reader.locate(resource, target));
      if (!item.operation.onRecord) return reader.readParents(resource, target).then(() => null);
      return reader.readWithParents(resource, target);
    });
  }

  #count(bytes: number): void {
    this.#bytes += bytes;
    if (this.#bytes <= this.#mostBytes) return;
    const fault = `What this Plan would keep of its records is past the limit plan_bytes, ${this.#mostBytes} bytes.`;
    throw new Problem("too_large", `${fault} Split it into several.`);
  }

  #draft(item: CheckedItem, index: number, found: RawRecord | null): Draft {
    const { binding, resource, operation } = item;
    const target = this.#located.get(item) ?? item.target;
    const current = found?.raw ?? null;
    // The App's own spelling of the id, so that "07" and "7" are known to be one record.
    const canonical = { ...target, id: (current && recordId(resource, current)) ?? target.id };
    const identity =
      this.#identityOf(item, resource, operation.onRecord ? canonical : null, item.id) ?? `step ${index}`;
    const { connector, actingAs } = this.#readerFor(item);
    const recordKey = operation.onRecord && !isStepRef(item.id) ? connector.recordKey(resource, canonical) : null;
    const ahead = projectionOf(resource, this.#ahead.get(recordKey ?? ""), current);
    const earlier = this.#projections.get(identity) ?? ahead;
    if (earlier?.deleted)
      throw new Problem("invalid_input", `An earlier item deletes this ${resource.key}. Put this item before it.`);

    // A replacing update must carry over what earlier Steps will have written, not what is there now.
    const carried = operation.replaces ? filterKeys(earlier?.values ?? {}, (name) => isKept(item, name, current)) : {};
    const input = { ...carried, ...item.input };
    const isPending = current === null && operation.replaces;
    const shown = isPending ? { ...operation, replaces: false } : operation;
    const write = { resource, operation: shown, target, marker: markerOf(this.#planId, index) };
    const request = connector.prepare(write, replaceRefs(input, placeholderFor), current);
    const written = writtenValues(resource, shown, input, current);
    if (isMasked(stringifyJson(filterKeys(written, (name) => !Object.hasOwn(item.input, name))))) throw wouldSendMask();

    const changes = diffWrite(resource, operation, item.input, current, earlier?.values);
    const omitted = omittedProperties(resource, shown, input, current);
    const unsettled = earlier && (earlier.opaque || current === null) ? true : (earlier?.changing ?? []);
    const { id, parent, after } = item;
    const content: StepContent = {
      format: STEP_FORMAT,
      protocol: binding.app.protocol,
      id,
      parent,
      context: target.context,
      acting_as: actingAs,
      input: item.input,
      after,
      request,
      changes,
      written,
      ...(omitted.length > 0 && { omitted }),
      unsettled,
    };
    const inFull = [...changes.map(({ field }) => field), ...Object.keys({ ...input, ...written })];
    const record = current && encode(storedValues(resource, snapshotOf(resource, current), inFull));
    this.#count(Buffer.byteLength(record ?? ""));
    const baseline = overwritten(resource, takeBaseline(resource, shown, input, current), ahead?.values ?? {});
    const dependsOn = [...item.uses, ...after, ...this.#earlierOnParents(item), ...lastStepOf(earlier)];
    this.#projections.set(identity, {
      lastStep: index,
      values: valuesAfter(resource, earlier?.values ?? {}, written),
      changing: unique([...(earlier?.changing ?? []), ...fieldsChangingWith(resource, written, current ?? {})]),
      opaque: (earlier?.opaque ?? false) || (operation.kind === "action" && operation.sets === null),
      deleted: operation.kind === "delete",
    });
    return {
      index,
      binding: binding.name,
      connectionId: binding.connection.id,
      operation: operation.name,
      kind: operation.kind as StepKind,
      recordId: recordKey === null ? null : target.id,
      recordKey,
      targetLabel:
        recordLabel(resource, current ?? { ...earlier?.values, ...item.input })?.replaceAll("\0", "\uFFFD") ?? null,
      recordUrl: (current && recordUrl(resource, current)?.replaceAll("\0", "")) ?? null,
      reason: item.reason,
      dependsOn: [...new Set(dependsOn)].sort((a, b) => a - b),
      content: encode(content),
      record,
      baseline: encode(storedValues(resource, baseline, inFull)),
    };
  }

  #readerFor({ binding }: CheckedItem): AppReader {
    return this.#readers(binding);
  }

  /** A record that the Plan creates is known by its Step, and any other by its key. */
  #identityOf(item: CheckedItem, resource: Resource, target: Target | null, id: unknown): string | null {
    if (isStepRef(id)) return `step ${id.$step}`;
    return target && `${item.binding.connection.id} ${this.#readerFor(item).connector.recordKey(resource, target)}`;
  }

  #earlierOnParents(item: CheckedItem, resource = item.resource, target = item.target): number[] {
    const above = parentTarget(resource, target);
    if (!resource.parent || !above) return [];
    const id = own(item.parent, resource.parent.idParams[0] ?? "");
    const earlier = this.#projections.get(this.#identityOf(item, resource.parent, above, id) ?? "");
    return [...lastStepOf(earlier), ...this.#earlierOnParents(item, resource.parent, above)];
  }
}

/** A property that is neither declared nor held is an option, such as `notify`, of the Step that gave it alone. */
function isKept({ resource, operation }: CheckedItem, name: string, current: JsonObject | null): boolean {
  const isField = resource.fields.has(name) || current === null || Object.hasOwn(current, name);
  return isField && propertiesOf(operation.inputSchema).includes(name);
}

/** What appends is left out: no later Step replaces it, and none must send it again. */
function valuesAfter(resource: Resource, earlier: JsonObject, written: JsonObject): JsonObject {
  const entries = Object.entries(written)
    .filter(([field]) => !declarationOf(resource, field).appends)
    .map(([field, value]) => [field, valueAfter(resource, field, own(earlier, field), value)]);
  return { ...earlier, ...Object.fromEntries(entries) };
}

function lastStepOf(projection: Projection | undefined): number[] {
  return typeof projection?.lastStep === "number" ? [projection.lastStep] : [];
}

/** What the Steps of other Plans will have done to a record before this Plan starts. */
function projectionOf(
  resource: Resource,
  writes: JsonObject[] | undefined,
  current: JsonObject | null,
): Projection | undefined {
  const values = writes?.reduce((earlier, written) => valuesAfter(resource, earlier, written), {});
  const changing = fieldsChangingWith(resource, values ?? {}, current ?? {});
  return values && { lastStep: null, values, changing, opaque: false, deleted: false };
}

function overwritten(resource: Resource, baseline: JsonObject, written: JsonObject): JsonObject {
  return valuesAfter(
    resource,
    baseline,
    filterKeys(written, (name) => Object.hasOwn(baseline, name)),
  );
}

function underNewParent(): Problem {
  const message = 'A parent that this Plan creates has no records yet. Name the record with "$step" too.';
  return new Problem("invalid_input", message, { issues: [{ path: "/id", message }] });
}

function wouldSendMask(): Problem {
  const fault = "This update replaces the whole record, and one of its fields holds the Connection's secret.";
  return new Problem("unsupported_operation", `${fault} Give that field a value in the input.`);
}
