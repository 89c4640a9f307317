import type { Evidence, RawRecord } from "@/lib/connectors/connector";
import type { Change, Mismatch } from "@/lib/contract/catalog";
import { driftSince, findMismatches, readableFields } from "@/lib/contract/records/diff";
import { declarationOf, isReadBack, readField, showsWritten } from "@/lib/contract/records/fields";
import { recordLabel, recordUrl } from "@/lib/contract/records/label";
import { finderIn, isMerged } from "@/lib/contract/records/merged-list";
import { findChangesOutside } from "@/lib/contract/records/outside-diff";
import { visibleRecord } from "@/lib/contract/records/record";
import { recordId } from "@/lib/contract/records/target";
import { filterKeys } from "@/lib/contract/values";
import type { Observation } from "@/lib/plans/stored-step";
import { Problem } from "@/lib/platform/errors";
import { isObject, type Json, type JsonObject, own } from "@/lib/platform/json";
import type { PreparedStep } from "./prepare-step";
import type { Ending } from "./step-outcome";

export type ReadResult =
  | { kind: "record"; record: RawRecord }
  | { kind: "absent" }
  /** The Contract gives no way to read it. */
  | { kind: "unreadable" }
  | { kind: "error"; problem: Problem };

async function resultOf(reading: Promise<RawRecord | null>, ifNull: "absent" | "unreadable"): Promise<ReadResult> {
  try {
    const record = await reading;
    return record ? { kind: "record", record } : { kind: ifNull };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return error.code === "not_found" ? { kind: "absent" } : { kind: "error", problem: error };
  }
}

/** Reads the Step's own record, or the one of another id beside it. */
export async function readRecord(
  { reader, resource, target }: Pick<PreparedStep, "reader" | "resource" | "target">,
  id: string | null = target.id,
): Promise<ReadResult> {
  if (id === null && resource.idParams.length > 0) return { kind: "unreadable" };
  return resultOf(reader.read(resource, { ...target, id }), "unreadable");
}

async function readProbe(prepared: PreparedStep): Promise<ReadResult> {
  if (!prepared.operation.probe) return { kind: "unreadable" };
  const probing = prepared.reader.connector.probe(prepared);
  return resultOf(
    probing.then(({ marked }) => marked && { raw: marked, version: null }),
    "absent",
  );
}

/** Looks for signs of a write. The marker, where there is one, says more than the record's values do. */
export function readTraces(prepared: PreparedStep): Promise<ReadResult> {
  return prepared.operation.probe ? readProbe(prepared) : readRecord(prepared);
}

/** Reads the record that an accepted write has made or changed. */
export async function readAccepted(prepared: PreparedStep, { recordId, result }: Evidence): Promise<ReadResult> {
  const { kind, onRecord } = prepared.operation;
  const id = kind === "create" ? (recordId ?? null) : prepared.target.id;
  const read = await (id === null && !onRecord ? readProbe(prepared) : readRecord(prepared, id));
  // Without a detail, the answer is all that there is to compare with.
  const isEchoed = read.kind === "unreadable" && recordId !== undefined && kind !== "delete";
  return isEchoed && isObject(result) ? { kind: "record", record: { raw: result, version: null } } : read;
}

/** Looks for a write that the App has queued. It is "unreadable" where nothing could ever show it. */
export async function readPending(prepared: PreparedStep, { recordId, result }: Evidence): Promise<ReadResult> {
  const { resource, operation, written } = prepared;
  if (operation.probe || operation.kind === "delete") return readTraces(prepared);
  if (operation.kind === "create") {
    // The id in such an answer is often a job's. It is the record's only where the answer holds the approved values.
    const isRecord =
      isObject(result) && showsApplied(prepared, {}, { kind: "record", record: { raw: result, version: null } });
    return isRecord && recordId !== undefined ? readRecord(prepared, recordId) : { kind: "unreadable" };
  }
  const canShow = Object.keys(written).some((name) => isReadBack(resource, name));
  return canShow ? readRecord(prepared) : { kind: "unreadable" };
}

/** The written fields that did not hold their approved value `before`, and do now. */
export function appeared({ resource, written }: PreparedStep, before: JsonObject, raw: JsonObject): string[] {
  const isNew = ([field, value]: [string, Json]): boolean => {
    const now = readField(resource, raw, field);
    return (
      now !== undefined &&
      showsWritten(resource, field, now, value) &&
      !showsWritten(resource, field, own(before, field) ?? null, value)
    );
  };
  return Object.entries(written)
    .filter(isNew)
    .map(([field]) => field);
}

/** The values of the Step's diff. */
function askedBy({ written, carriedOver = [] }: PreparedStep): JsonObject {
  return filterKeys(written, (name) => !carriedOver.includes(name));
}

/** Whether the App shows that the Step was applied. Values that were there anyway prove nothing of unreadable ones. */
export function showsApplied(prepared: PreparedStep, before: JsonObject, read: ReadResult): boolean {
  const { resource, operation } = prepared;
  const written = askedBy(prepared);
  if (operation.probe) return read.kind === "record";
  if (operation.kind === "delete") return read.kind === "absent";
  if (read.kind !== "record") return false;
  const { raw } = read.record;
  const readable = readableFields(resource, written, raw).length;
  if (readable === 0 || findMismatches(resource, written, raw).length > 0) return false;
  const isAllThere = operation.kind === "update" && readable === Object.keys(written).length;
  return isAllThere || appeared(prepared, before, raw).length > 0;
}

export function mismatchesOf(prepared: PreparedStep, read: ReadResult): Mismatch[] | undefined {
  const { resource, operation } = prepared;
  if (operation.kind === "delete") {
    return read.kind === "record" ? [{ field: "(record)", expected: "deleted", actual: "still there" }] : [];
  }
  if (read.kind === "record") return findMismatches(resource, askedBy(prepared), read.record.raw);
  // An action may well take its record out of sight.
  const isLost = read.kind === "absent" && operation.kind !== "action";
  return isLost ? [{ field: "(record)", expected: "there", actual: "not found" }] : undefined;
}

/** What has changed since the record was `before`, though the diff does not show it. */
export function changesOutsideDiff(prepared: PreparedStep, before: JsonObject, read: ReadResult): Mismatch[] {
  const { resource, operation, input } = prepared;
  const hasDiff = operation.kind === "update" || (operation.kind === "action" && operation.sets !== null);
  // `before` is empty where the record could not be read.
  if (!hasDiff || read.kind !== "record" || Object.keys(before).length === 0) return [];
  // A reviewer is shown an action's input beside what it sets.
  const shown = { ...(operation.kind === "action" && input), ...askedBy(prepared) };
  return findChangesOutside(resource, shown, before, read.record.raw).filter(
    ({ field }) => field !== operation.markerField && field !== operation.versionField,
  );
}

/**
 * The end of a Step that is known to have been applied: by the App's `answer`, whatever the read back shows, or without
 * one by the read back alone.
 */
export function succeeded(
  prepared: PreparedStep,
  before: JsonObject,
  answer: Evidence | null,
  read: ReadResult,
): Ending {
  const { resource, operation, target, reader } = prepared;
  const raw = read.kind === "record" ? read.record.raw : null;
  const wantsRecord = operation.kind === "create" || operation.kind === "update" || answer === null;
  const result =
    raw && wantsRecord && answer?.recordId === undefined ? visibleRecord(resource, raw) : (answer?.result ?? null);
  const id = operation.kind === "create" ? (answer?.recordId ?? (raw && recordId(resource, raw))) : target.id;
  const shown = raw ?? (isObject(result) ? result : {});
  const record =
    id === null
      ? undefined
      : {
          id,
          key: prepared.recordKey ?? reader.connector.recordKey(resource, { ...target, id }),
          label: recordLabel(resource, shown),
          url: recordUrl(resource, shown),
        };
  const problem = read.kind === "error" ? read.problem : undefined;
  const mismatches = mismatchesOf(prepared, read);
  // What a probe finds need not be the whole record.
  const outside = operation.probe && answer === null ? [] : changesOutsideDiff(prepared, before, read);
  return {
    kind: "end",
    status: "succeeded",
    result,
    record,
    error: problem && {
      code: problem.code,
      detail: `The App accepted this Step, but it could not be read back. ${problem.message}`,
    },
    mismatches: mismatches && [...mismatches, ...outside],
    observed: record && ownChanges(prepared, record.key, before, raw),
  };
}

/** What a Step did to its record, for the stale checks of later ones. Only an update says all that it writes. */
function ownChanges(
  { resource, operation, written }: PreparedStep,
  record: string,
  before: JsonObject,
  raw: JsonObject | null,
): Observation[] {
  const changes: Change[] = raw
    ? driftSince(resource, before, raw)
    : Object.entries(written).map(([field, after]) => ({ field, after }));
  return changes.flatMap(({ field, before: was, after: value = null }): Observation | Observation[] => {
    const isOwn = operation.kind !== "update" || Object.hasOwn(written, field);
    if (operation.kind !== "create" && !Object.hasOwn(written, field)) return { record, field, value, isOwn, was };
    const declared = declarationOf(resource, field);
    if (operation.kind !== "update" || !isMerged(declared) || !Array.isArray(value)) {
      return { record, field, value, isOwn };
    }
    const findWritten = finderIn(declared, own(written, field));
    return value.map((item) => ({ record, field, value: [item], isOwn: findWritten(item) !== undefined }));
  });
}
