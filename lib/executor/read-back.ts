import type { RawRecord } from "@/lib/calls/app-reader";
import type { Mismatch, Target } from "@/lib/contract/catalog";
import { findMismatches, readableFields, readField, sameValue } from "@/lib/contract/diff";
import { recordId } from "@/lib/contract/path";
import { buildProbe, findMarked } from "@/lib/contract/probe";
import { recordLabel, recordUrl, visibleRecord } from "@/lib/contract/record";
import { filterKeys } from "@/lib/contract/values";
import { decode, type Evidence, recordKeyOf, snapshotOf } from "@/lib/plans/step";
import type { AttemptRow } from "@/lib/platform/database/rows";
import { Problem } from "@/lib/platform/errors";
import { isObject, type JsonObject, own } from "@/lib/platform/json";
import type { Ending } from "./move";
import { type Work, writtenOf } from "./work";

/** What a read of the App showed. */
export type Sight =
  | { kind: "record"; record: RawRecord }
  | { kind: "absent" }
  /** The Contract gives no way to look. */
  | { kind: "blind" }
  | { kind: "error"; problem: Problem };

async function look(read: () => Promise<Sight>): Promise<Sight> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return error.code === "not_found" ? { kind: "absent" } : { kind: "error", problem: error };
  }
}

export function lookAtRecord({ reader, resource }: Work, target: Target): Promise<Sight> {
  return look(async () => {
    const record = target.id === null ? null : await reader.record(resource, target);
    return record ? { kind: "record", record } : { kind: "blind" };
  });
}

export function probeOf({ resource, operation, target, marker }: Work): ReturnType<typeof buildProbe> {
  return buildProbe(resource, operation, target, marker);
}

export function lookForMarker(work: Work): Promise<Sight> {
  const { reader, resource, operation, marker } = work;
  const probe = probeOf(work);
  if (!probe) return Promise.resolve({ kind: "blind" });
  return look(async () => {
    const answer = await reader.fetch(resource, operation, probe.request).catch((error) => {
      // A 404 means "no such marker" only where the marker is part of the path. Elsewhere the probe itself is broken.
      const isBroken = error instanceof Problem && error.code === "not_found" && !probe.request.path.includes(marker);
      throw isBroken ? new Problem("app_rejected", "The App answered the probe with 404.") : error;
    });
    const raw = findMarked(resource, operation, answer, marker);
    return raw ? { kind: "record", record: { raw, etag: null } } : { kind: "absent" };
  });
}

function beforeOf(attempt: AttemptRow | undefined): JsonObject {
  return decode<JsonObject>(attempt?.before ?? null) ?? {};
}

/** The written fields that did not hold their approved value before the attempt, and do now. */
export function appeared(work: Work, attempt: AttemptRow, raw: JsonObject): string[] {
  const { resource } = work;
  const before = beforeOf(attempt);
  const isNew = ([field, value]: [string, JsonObject[string]]): boolean => {
    const now = readField(resource, raw, field);
    return (
      now !== undefined &&
      sameValue(resource, field, value, now) &&
      !sameValue(resource, field, value, own(before, field) ?? null)
    );
  };
  return Object.entries(writtenOf(work))
    .filter(isNew)
    .map(([field]) => field);
}

/** Whether the record shows that the Step was applied. Values that were there anyway prove nothing of unreadable ones. */
export function showsApplied(work: Work, attempt: AttemptRow, sight: Sight): boolean {
  if (work.operation.kind === "delete") return sight.kind === "absent";
  if (sight.kind !== "record") return false;
  const { raw } = sight.record;
  const written = writtenOf(work);
  const readable = readableFields(work.resource, written, raw).length;
  if (readable === 0 || findMismatches(work.resource, written, raw).length > 0) return false;
  const isAllThere = work.operation.kind === "update" && readable === Object.keys(written).length;
  return isAllThere || appeared(work, attempt, raw).length > 0;
}

export function mismatchesOf(work: Work, sight: Sight): Mismatch[] | undefined {
  if (work.operation.kind === "delete") {
    return sight.kind === "record" ? [{ field: "(record)", expected: "deleted", actual: "still there" }] : [];
  }
  if (sight.kind === "record") return findMismatches(work.resource, writtenOf(work), sight.record.raw);
  // An action may well take its record out of sight.
  const isLost = sight.kind === "absent" && work.operation.kind !== "action";
  return isLost ? [{ field: "(record)", expected: "there", actual: "not found" }] : undefined;
}

/** The end of a Step that is known to have been applied, with what the read back showed. */
export function succeeded(work: Work, first: AttemptRow, evidence: Evidence, sight: Sight): Ending {
  const { resource, operation, target } = work;
  const raw = sight.kind === "record" ? sight.record.raw : null;
  const before = beforeOf(first);
  const after = raw ? snapshotOf(resource, raw) : writtenOf(work);
  const hasChanged = (field: string): boolean =>
    !sameValue(resource, field, own(before, field) ?? null, after[field] ?? null);
  const wantsRecord = operation.kind === "create" || operation.kind === "update" || evidence.status === undefined;
  const result =
    raw && wantsRecord && evidence.recordId === undefined ? visibleRecord(resource, raw) : (evidence.result ?? null);
  const id = operation.kind === "create" ? (evidence.recordId ?? (raw && recordId(resource, raw))) : target.id;
  const shown = raw ?? (isObject(result) ? result : {});
  const record =
    id === null
      ? undefined
      : {
          id,
          key: work.recordKey ?? recordKeyOf(work.reader.endpoint.baseUrl, resource, { ...target, id }),
          label: recordLabel(resource, shown),
          url: recordUrl(resource, shown),
        };
  return {
    kind: "end",
    status: "succeeded",
    result,
    record,
    mismatches: mismatchesOf(work, sight),
    observed: operation.kind === "create" ? after : filterKeys(after, hasChanged),
  };
}
