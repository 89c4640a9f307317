import { afterFailedLook, type Case, readBack } from "./case";
import { lookAtRecord, lookForTraces, probeOf } from "./look";
import { backOff, failed, type Move, stale, unknown } from "./move";
import { appeared, mismatchesOf } from "./read-back";
import { driftOf } from "./stale-check";

const OVERTAKEN =
  "The record changed just as the Step was sent, and the App turned it down. Read it again, and propose anew.";

/** Real Apps answer 4xx after writing, so a refusal is believed only once the record has been read. */
export async function afterRefusal(known: Case): Promise<Move> {
  const { turn, work, last, evidence, error } = known;
  const { kind, effect, ifMatch } = work.operation;
  const sight = await readBack(known, lookForTraces(work));
  if (sight.kind === "error") return afterFailedLook(known, sight.problem);
  const hasTraces = probeOf(work)
    ? sight.kind === "record"
    : (sight.kind === "absent" && kind === "delete") ||
      (sight.kind === "record" && appeared(work, last, sight.record.raw).length > 0);
  if (hasTraces) {
    const trace = kind === "delete" ? "Yet the record is gone." : "Yet some of its values are there.";
    return unknown(`${error.detail} ${trace}`, { mismatches: mismatchesOf(work, sight) });
  }

  if (evidence.status === 412 && ifMatch) {
    const now = probeOf(work) ? await lookAtRecord(work, work.target) : sight;
    return stale(OVERTAKEN, now.kind === "record" ? await driftOf(turn, work, now.record.raw) : []);
  }
  // "Too many requests" is tried again only where a second send can do no harm, or the first is seen to have done nothing.
  const isSafe = effect === "idempotent" || (effect === "reconcilable" && sight.kind !== "blind");
  const refusals = turn.attempts.filter(({ outcome }) => outcome === "refused").length;
  if (evidence.status === 429 && isSafe && refusals <= turn.config.limits.repeats) {
    return { ...backOff(refusals - 1, error, evidence.retryAfterSeconds), unmark: true };
  }
  return failed(error);
}
