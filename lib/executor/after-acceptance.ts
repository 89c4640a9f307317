import type { Evidence } from "@/lib/plans/step";
import { isObject } from "@/lib/platform/json";
import { lookAtRecord, lookForMarker, type Sight } from "./look";
import type { Ending } from "./move";
import { type Before, succeeded } from "./read-back";
import type { Work } from "./work";

/** Reads the record that an accepted write has made or changed. */
export async function lookAtResult(work: Work, { recordId, result }: Evidence): Promise<Sight> {
  const { kind } = work.operation;
  const id = kind === "create" ? (recordId ?? null) : work.target.id;
  const sight = await (id === null && !work.operation.onRecord
    ? lookForMarker(work)
    : lookAtRecord(work, { ...work.target, id }));
  // Without a detail, the answer is all that there is to compare with.
  const isEchoed = sight.kind === "blind" && recordId !== undefined && kind !== "delete";
  return isEchoed && isObject(result) ? { kind: "record", record: { raw: result, etag: null } } : sight;
}

/** The App said yes, so the Step has succeeded whatever the read back shows. */
export function afterAcceptance(work: Work, first: Before, evidence: Evidence, sight: Sight): Ending {
  const ending = succeeded(work, first, evidence, sight);
  if (sight.kind !== "error") return ending;
  const detail = `The App accepted this Step, but it could not be read back. ${sight.problem.message}`;
  return { ...ending, error: { code: sight.problem.code, detail } };
}
