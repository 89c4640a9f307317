import { afterFailedLook, type Case, readBack } from "./case";
import { lookAtRecord, lookForTraces, probeOf, type Sight } from "./look";
import { type Move, unknown } from "./move";
import { appeared, mismatchesOf, showsApplied, succeeded } from "./read-back";
import { repeatWindow } from "./repeat-window";
import { markAndSend } from "./send";
import { driftOf } from "./stale-check";
import type { Turn } from "./turn";
import { writtenOf } from "./work";

/** How often a marker is looked for while its write may still be on the way. */
const PROBE_EVERY_SECONDS = 4;

/** A repeat must not overwrite what someone else has written since. The Step's own values are no such change. */
async function repeat(known: Case, sight: Sight, notAfter: Date | null): Promise<Move | Turn> {
  const { turn, work, first, error } = known;
  if (sight.kind === "error") return afterFailedLook(known, sight.problem);
  const current = sight.kind === "record" ? sight.record : null;
  // What an action without `sets` did to its record cannot be told from an outside change, so there the key must do.
  if (work.operation.kind !== "action" || Object.keys(writtenOf(work)).length > 0) {
    if (sight.kind === "absent") return unknown(`${error.detail} The record is gone, so it was not sent again.`);
    const own = current ? appeared(work, first, current.raw) : [];
    const drift = current ? (await driftOf(turn, work, current.raw)).filter(({ field }) => !own.includes(field)) : [];
    if (drift.length > 0) {
      return unknown(`${error.detail} The record has changed since, so it was not sent again.`, { drift });
    }
  }
  return (await markAndSend(turn, work, current, notAfter)) ?? { kind: "again" };
}

/** After ambiguity a Step can end only `succeeded` or `unknown`. If its effect has it sent again, this gives that turn. */
export async function afterAmbiguity(known: Case): Promise<Move | Turn> {
  const { turn, work, first, evidence, error } = known;
  const isHopeless = work.operation.effect === "non-idempotent";
  const sight = await readBack(known, lookForTraces(work));
  if (sight.kind === "error" && !isHopeless) return afterFailedLook(known, sight.problem);
  if (!isHopeless && showsApplied(work, first, sight)) return succeeded(work, first, {}, sight);

  const window = repeatWindow(known);
  if (typeof window === "string") {
    const mismatches = sight.kind === "record" ? mismatchesOf(work, sight) : undefined;
    return unknown(`${error.detail} ${window}`, { mismatches });
  }
  // `now` is from before the probe, so a probe that found nothing counts only if it began after the settle time.
  const seconds = (window.from.getTime() - turn.now.getTime()) / 1000;
  const hasProbe = probeOf(work) !== null;
  if (seconds <= 0) return repeat(known, hasProbe ? await lookAtRecord(work, work.target) : sight, window.notAfter);
  const longest = hasProbe ? Math.max(PROBE_EVERY_SECONDS, evidence.retryAfterSeconds ?? 0) : seconds;
  return { kind: "wait", seconds: Math.min(seconds, longest), why: error, counts: false };
}
