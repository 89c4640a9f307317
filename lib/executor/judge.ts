import { findDrift } from "@/lib/contract/diff";
import { decode, type Evidence, type StepError } from "@/lib/plans/step";
import type { AttemptRow } from "@/lib/platform/database/rows";
import { isObject } from "@/lib/platform/json";
import { secondsAfter } from "@/lib/platform/time";
import { backOff, backoffSeconds, errorOf, failed, isPassing, type Move, unknown } from "./move";
import {
  appeared,
  lookAtRecord,
  lookForMarker,
  mismatchesOf,
  probeOf,
  type Sight,
  showsApplied,
  succeeded,
} from "./read-back";
import { markAndSend } from "./send";
import { ambiguousOf, isPastDeadline, type Turn } from "./turn";
import { expectedOf, type Work, writtenOf } from "./work";

const CUT_OFF: StepError = { code: "app_error", detail: "The gateway stopped between the mark and the answer." };

export function evidenceIn(attempt: AttemptRow): Evidence {
  return decode<Evidence>(attempt.answer) ?? {};
}

/** A marked Step, and what is known of its attempts. */
interface Case {
  readonly turn: Turn;
  readonly work: Work;
  readonly first: AttemptRow;
  readonly last: AttemptRow;
  readonly evidence: Evidence;
  readonly error: StepError;
}

async function readBack({ turn }: Case, look: Promise<Sight>): Promise<Sight> {
  const sight = await look;
  await turn.reach("read_back", turn.plan.id);
  return sight;
}

/** The marker, where there is one, says more than the record's values do. */
function lookForTraces(known: Case): Promise<Sight> {
  const { work } = known;
  return readBack(known, probeOf(work) ? lookForMarker(work) : lookAtRecord(work, work.target));
}

/** A read that failed is tried a few times. After that, nothing more can be found out. */
function afterFailedLook({ turn, error }: Case, { problem }: Extract<Sight, { kind: "error" }>): Move {
  const mayRetry = isPassing(problem) && turn.step.waits < turn.config.limits.repeats && !isPastDeadline(turn);
  if (mayRetry) return backOff(turn.step.waits, errorOf(problem), problem.retryAfterSeconds);
  return unknown(`${error.detail} Reading back failed too: ${problem.message}`);
}

async function afterAcceptance(known: Case): Promise<Move> {
  const { work, first, evidence } = known;
  const id = work.operation.kind === "create" ? (evidence.recordId ?? null) : work.target.id;
  const sight = await readBack(known, id === null ? lookForMarker(work) : lookAtRecord(work, { ...work.target, id }));
  // Without a detail, the answer is all that there is to compare with.
  const isEchoed = sight.kind === "blind" && evidence.recordId !== undefined && work.operation.kind !== "delete";
  const echo = isEchoed && isObject(evidence.result) ? { raw: evidence.result, etag: null } : null;
  const ending = succeeded(work, first, evidence, echo ? { kind: "record", record: echo } : sight);
  if (sight.kind !== "error") return ending;
  return {
    ...ending,
    error: {
      code: sight.problem.code,
      detail: `The App accepted this Step, but it could not be read back. ${sight.problem.message}`,
    },
  };
}

/** Real Apps answer 4xx after writing, so a refusal is believed only once the record has been read. */
async function afterRefusal(known: Case): Promise<Move> {
  const { turn, work, last, evidence, error } = known;
  const sight = await lookForTraces(known);
  if (sight.kind === "error") return afterFailedLook(known, sight);
  const hasTraces = probeOf(work)
    ? sight.kind === "record"
    : (sight.kind === "absent" && work.operation.kind === "delete") ||
      (sight.kind === "record" && appeared(work, last, sight.record.raw).length > 0);
  if (hasTraces)
    return unknown(`${error.detail} Yet some of its values are there.`, { mismatches: mismatchesOf(work, sight) });

  if (evidence.status === 412 && work.operation.ifMatch) {
    const drift =
      sight.kind === "record"
        ? findDrift(work.resource, await expectedOf(turn, work, sight.record.raw), sight.record.raw)
        : [];
    const detail =
      "The record changed just as the Step was sent, and the App turned it down. Read it again, and propose anew.";
    return { kind: "end", status: "stale", drift, error: { code: "stale", detail } };
  }
  // "Too many requests" is tried again only where a second send can do no harm, or the first is seen to have done nothing.
  const isSafe =
    work.operation.effect === "idempotent" || (work.operation.effect === "reconcilable" && sight.kind !== "blind");
  if (evidence.status === 429 && isSafe && turn.attempts.length <= turn.config.limits.repeats) {
    return { ...backOff(turn.attempts.length - 1, error, evidence.retryAfterSeconds), unmark: true };
  }
  return failed(error);
}

/** When the effect allows the Step to be sent again, or why it never does. */
function repeatFrom({ turn, work, first, last, evidence }: Case): Date | string {
  const { effect, idempotency } = work.operation;
  const sent = turn.attempts.filter(({ outcome }) => outcome !== "never_left");
  const pause = Math.max(backoffSeconds(turn.attempts.length - 1), evidence.retryAfterSeconds ?? 0);
  const afterPause = secondsAfter(last.endedAt ?? last.startedAt, pause);
  const probe = probeOf(work);
  if (effect !== "idempotent" && !(effect === "reconcilable" && probe?.conclusive))
    return "It is not safe to send it again.";
  // 409 and 429 ask for patience. Any other refusal would only be given again.
  if (last.outcome === "refused" && evidence.status !== 409 && evidence.status !== 429)
    return "An earlier attempt may have arrived.";
  if (sent.length > turn.config.limits.repeats) return `It was sent ${sent.length} times.`;
  if (isPastDeadline(turn)) return "The time for execution has run out.";
  if (effect === "idempotent") {
    const keyEnds = idempotency && secondsAfter(first.startedAt, idempotency.retentionSeconds);
    return keyEnds && (keyEnds <= turn.now || keyEnds <= afterPause)
      ? "The App no longer keeps its idempotency key."
      : afterPause;
  }
  // Without an end time, the request may have left as late as its worker's lease and its timeout allowed.
  const slack = turn.config.limits.lease_seconds + work.reader.endpoint.timeoutMs / 1000;
  const latest = ambiguousOf(turn.attempts).at(-1) ?? last;
  const settled = secondsAfter(latest.endedAt ?? secondsAfter(latest.startedAt, slack), probe?.settleSeconds ?? 0);
  return new Date(Math.max(settled.getTime(), afterPause.getTime()));
}

/** A repeat must not overwrite what someone else has written since. The Step's own values are no such change. */
async function repeat(known: Case): Promise<Move> {
  const { turn, work, error } = known;
  const sight = await lookAtRecord(work, work.target);
  if (sight.kind === "error") return afterFailedLook(known, sight);
  const current = sight.kind === "record" ? sight.record : null;
  const written = writtenOf(work);
  // What an action without `sets` did to its record cannot be told from an outside change, so there the key must do.
  if (current && (work.operation.kind !== "action" || Object.keys(written).length > 0)) {
    const own = appeared(work, known.first, current.raw);
    const drift = findDrift(work.resource, await expectedOf(turn, work, current.raw), current.raw).filter(
      ({ field }) => !own.includes(field),
    );
    if (drift.length > 0)
      return unknown(`${error.detail} The record has changed since, so it was not sent again.`, { drift });
  }
  await markAndSend(turn, work, current);
  return { kind: "again" };
}

/** After ambiguity a Step can end only `succeeded` or `unknown`, and its effect decides which. */
async function afterAmbiguity(known: Case): Promise<Move> {
  const { turn, work, first, error } = known;
  const sight = await lookForTraces(known);
  if (sight.kind === "error") return afterFailedLook(known, sight);
  const isFound = probeOf(work) ? sight.kind === "record" : showsApplied(work, first, sight);
  if (isFound && work.operation.effect !== "non-idempotent") return succeeded(work, first, {}, sight);

  const from = repeatFrom(known);
  if (typeof from === "string") {
    return unknown(`${error.detail} ${from}`, {
      mismatches: sight.kind === "record" ? mismatchesOf(work, sight) : undefined,
    });
  }
  // `now` is from before the probe, so a probe that found nothing counts only if it began after the settle time.
  const seconds = (from.getTime() - turn.now.getTime()) / 1000;
  return seconds > 0 ? { kind: "wait", seconds, why: error, counts: false } : repeat(known);
}

/** Decides what becomes of a marked Step, from its attempts alone. It gives the same after a crash as before. */
export function judge(turn: Turn, work: Work): Promise<Move> | Move {
  const last = turn.attempts.at(-1);
  if (!last) throw new Error("A running Step has no attempt");
  const ambiguous = ambiguousOf(turn.attempts);
  const evidence = evidenceIn(last);
  const known: Case = { turn, work, first: ambiguous[0] ?? last, last, evidence, error: evidence.error ?? CUT_OFF };
  // A worker that lost its lease may have stored a success after the next one began.
  const accepted = turn.attempts.findLast(({ outcome }) => outcome === "accepted");
  if (accepted) return afterAcceptance({ ...known, evidence: evidenceIn(accepted) });
  if (ambiguous.length > 0) return afterAmbiguity(known);
  if (last.outcome === "refused") return afterRefusal(known);
  return { ...backOff(turn.step.waits, known.error), unmark: true };
}
