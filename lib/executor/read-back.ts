import type { Mismatch } from "@/lib/contract/catalog";
import { findMismatches, readableFields, readField, sameValue } from "@/lib/contract/records/diff";
import { recordLabel, recordUrl, visibleRecord } from "@/lib/contract/records/record";
import { recordId } from "@/lib/contract/records/target";
import { decode, type Evidence, recordKeyOf } from "@/lib/plans/step";
import type { AttemptRow } from "@/lib/platform/database/rows";
import { isObject, type JsonObject, own } from "@/lib/platform/json";
import { probeOf, type Sight } from "./look";
import type { Ending } from "./move";
import { ownChanges } from "./observe";
import { type Work, writtenOf } from "./work";

/** The record ahead of the write. */
export type Before = Pick<AttemptRow, "before">;

function beforeOf(attempt: Before): JsonObject {
  return decode<JsonObject>(attempt.before) ?? {};
}

/** The written fields that did not hold their approved value before the attempt, and do now. */
export function appeared(work: Work, attempt: Before, raw: JsonObject): string[] {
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

/** Whether the App shows that the Step was applied. Values that were there anyway prove nothing of unreadable ones. */
export function showsApplied(work: Work, attempt: Before, sight: Sight): boolean {
  if (probeOf(work)) return sight.kind === "record";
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
export function succeeded(work: Work, first: Before, evidence: Evidence, sight: Sight): Ending {
  const { resource, operation, target } = work;
  const raw = sight.kind === "record" ? sight.record.raw : null;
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
    observed: record && ownChanges(work, record.key, beforeOf(first), raw),
  };
}
