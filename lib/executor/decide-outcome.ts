import { readField, sameValue } from "@/lib/contract/records/fields";
import type { Attempt, StepError } from "@/lib/plans/stored-step";
import type { Problem } from "@/lib/platform/errors";
import { type JsonObject, own } from "@/lib/platform/json";
import { secondsAfter } from "@/lib/platform/time";
import type { PreparedStep } from "./prepare-step";
import {
  appeared,
  mismatchesOf,
  type ReadResult,
  readAccepted,
  readPending,
  readRecord,
  readTraces,
  showsApplied,
  succeeded,
} from "./read-back";
import { markAndSend } from "./send";
import { driftSinceApproval } from "./stale-check";
import {
  findAccepted,
  findFirstWrite,
  isAmbiguous,
  isPastDeadline,
  isRefusal,
  mayWaitFor,
  type StepContext,
  secondsSince,
} from "./step-context";
import {
  backOff,
  backoffSeconds,
  failed,
  isTransient,
  type StepOutcome,
  stale,
  unknown,
  type Wait,
} from "./step-outcome";

/** How often a marker is looked for while its write may still be on the way. */
const PROBE_EVERY_SECONDS = 4;

const CUT_OFF: StepError = { code: "app_error", detail: "The gateway stopped between the mark and the answer." };
const QUEUED = "The App answered that it will apply this Step later.";
const NOT_READ_BACK = "The App accepted this Step, but it is not read back yet.";
const OVERTAKEN =
  "The record changed just as the Step was sent, and the App turned it down. Read it again, and propose anew.";

/** A marked Step, and what is known of its attempts. */
interface AttemptHistory {
  readonly context: StepContext;
  readonly prepared: PreparedStep;
  /** The earliest attempt that may have written. */
  readonly first: Attempt;
  readonly last: Attempt;
  /** Of the last attempt. */
  readonly error: StepError;
}

/** Decides what becomes of a marked Step from its stored attempts alone, so a crash does not change the answer. */
export async function decideOutcome(context: StepContext, prepared: PreparedStep): Promise<StepOutcome> {
  const { attempts } = context;
  const [first, last] = [findFirstWrite(attempts), attempts.at(-1)];
  if (!first || !last) throw new Error("A running Step has no attempt");
  const history = { context, prepared, first, last, error: last.evidence.error ?? CUT_OFF };

  const evidence = findAccepted(attempts)?.evidence;
  if (evidence) {
    const read = await readBack(context, readAccepted(prepared, evidence));
    if (read.kind === "error" && mayWaitFor(context, read.problem)) {
      const { code, message, retryAfterSeconds } = read.problem;
      return backOff(context.step.waits, { code, detail: `${NOT_READ_BACK} ${message}` }, retryAfterSeconds);
    }
    return succeeded(prepared, first.before, evidence, read);
  }
  const pending = attempts.findLast(({ outcome }) => outcome === "pending");
  if (pending) return afterPending(history, pending);
  if (isAmbiguous(first)) return afterAmbiguity(history);
  if (isRefusal(last)) return afterRefusal(history);
  return { ...backOff(attempts.length - 1, history.error), unmark: true };
}

async function readBack(context: StepContext, reading: Promise<ReadResult>): Promise<ReadResult> {
  const read = await reading;
  await context.reach("read_back", context.plan.id);
  return read;
}

/** A read that failed for no rate limit is tried a few times. After that, nothing more can be found out. */
function afterFailedRead({ context, error }: AttemptHistory, problem: Problem): StepOutcome {
  const { step, config } = context;
  const mayRetry = isTransient(problem) && step.waits < config.limits.repeats && !isPastDeadline(context);
  if (mayRetry || mayWaitFor(context, problem)) return backOff(step.waits, problem.summary, problem.retryAfterSeconds);
  return unknown(`${error.detail} Reading back failed too: ${problem.message}`);
}

/** Real Apps say no after writing, so a refusal is believed only once the record has been read. */
async function afterRefusal(history: AttemptHistory): Promise<StepOutcome> {
  const { context, prepared, last, error } = history;
  const { kind, probe } = prepared.operation;
  const read = await readBack(context, readTraces(prepared));
  if (read.kind === "error") {
    const isLimited = last.outcome === "throttled" && mayWaitFor(context, read.problem);
    const wait = isLimited ? waitOutThrottle(history, countThrottled(context)) : null;
    return wait && wait.seconds > 0 ? wait : afterFailedRead(history, read.problem);
  }
  const hasTraces = probe
    ? read.kind === "record"
    : (read.kind === "absent" && kind === "delete") ||
      (read.kind === "record" && appeared(prepared, last.before, read.record.raw).length > 0);
  if (hasTraces) {
    const trace = kind === "delete" ? "Yet the record is gone." : "Yet some of its values are there.";
    return unknown(`${error.detail} ${trace}`, { mismatches: mismatchesOf(prepared, read) });
  }

  if (last.outcome === "conflict") {
    const now = probe ? await readRecord(prepared) : read;
    if (now.kind === "record" && hasSameVersion(prepared, last.before, now.record.raw)) return failed(error);
    return stale(OVERTAKEN, now.kind === "record" ? await driftSinceApproval(context, prepared, now.record.raw) : []);
  }
  if (last.outcome !== "throttled") return failed(error);
  // Unmarked, it is authorized and checked for staleness again before it is sent.
  return { ...waitOutThrottle(history), unmark: true };
}

/** An App may refuse a name that is taken just as it refuses an old version. Only the record tells which it was. */
function hasSameVersion(
  { resource, operation: { versionField } }: PreparedStep,
  before: JsonObject,
  raw: JsonObject,
): boolean {
  if (versionField === null) return false;
  const [sent, held] = [own(before, versionField), readField(resource, raw, versionField)];
  return sent !== undefined && held !== undefined && sameValue(resource, versionField, sent, held);
}

/**
 * The wait counts from the App's answer, so that a read back in between does not make it twice as long. `times` is for
 * an App that counts reads too: only a longer wait leaves room for the reads before the write, and then for the write.
 */
function waitOutThrottle({ context, last, error }: AttemptHistory, times = 1): Wait {
  const asked = Math.max(backoffSeconds(countThrottled(context) - 1), (last.evidence.retryAfterSeconds ?? 0) * times);
  const seconds = Math.max(0, asked - secondsSince(last, context));
  return { kind: "wait", seconds, why: error, counts: false };
}

function countThrottled({ attempts }: StepContext): number {
  return attempts.filter(({ outcome }) => outcome === "throttled").length;
}

/** The App will write later. The Step stays marked and keeps its record, so that no rival is sent over it. */
async function afterPending(history: AttemptHistory, attempt: Attempt): Promise<StepOutcome> {
  const { context, prepared, first } = history;
  const { settleSeconds, isFinal } = prepared.operation.pending;
  const read = await readBack(context, readPending(prepared, attempt.evidence));
  if (read.kind === "unreadable") {
    // The answer is about a job. As the result of a create, its id would pass for the record's in later Steps.
    const result = prepared.operation.kind === "action" ? attempt.evidence.result : null;
    if (isFinal) return succeeded(prepared, first.before, { result }, read);
    return unknown(`${QUEUED} The Contract gives no way to see whether it has.`);
  }
  if (showsApplied(prepared, first.before, read)) return succeeded(prepared, first.before, null, read);

  const waited = secondsSince(attempt, context);
  if (waited < settleSeconds && !isPastDeadline(context)) {
    const asked = read.kind === "error" ? read.problem.retryAfterSeconds : undefined;
    const seconds = Math.min(Math.max(0.5 + waited / 4, asked ?? 0), settleSeconds - waited);
    return {
      kind: "wait",
      seconds,
      why: { code: "pending", detail: `${QUEUED} It does not show yet.` },
      counts: false,
    };
  }
  if (read.kind === "error")
    return afterFailedRead({ ...history, error: { code: "pending", detail: QUEUED } }, read.problem);
  const mismatches = read.kind === "record" ? mismatchesOf(prepared, read) : undefined;
  return unknown(`${QUEUED} After ${Math.round(waited)} s it did not show, and it may still come.`, { mismatches });
}

/** After an ambiguous attempt a Step can end only `succeeded` or `unknown`, and its effect decides how. */
async function afterAmbiguity(history: AttemptHistory): Promise<StepOutcome> {
  const { context, prepared, first, last, error } = history;
  const { effect, probe } = prepared.operation;
  const read = await readBack(context, readTraces(prepared));
  if (effect !== "non-idempotent") {
    if (read.kind === "error") return afterFailedRead(history, read.problem);
    if (showsApplied(prepared, first.before, read)) return succeeded(prepared, first.before, null, read);
  }

  const window = repeatWindow(history);
  if (typeof window === "string") {
    const mismatches = read.kind === "record" ? mismatchesOf(prepared, read) : undefined;
    return unknown(`${error.detail} ${window}`, { mismatches });
  }
  // `now` is from before the probe, so a probe that found nothing counts only if it began after the settle time.
  const seconds = (window.from.getTime() - context.now.getTime()) / 1000;
  if (seconds <= 0) return sendAgain(history, probe ? await readRecord(prepared) : read, window.notAfter);
  const longest = probe ? Math.max(PROBE_EVERY_SECONDS, last.evidence.retryAfterSeconds ?? 0) : seconds;
  return { kind: "wait", seconds: Math.min(seconds, longest), why: error, counts: false };
}

/** When the effect allows a Step that may have arrived to be sent again, or why it never does. */
function repeatWindow({ context, prepared, last }: AttemptHistory): { from: Date; notAfter: Date | null } | string {
  const { effect, idempotency, probe } = prepared.operation;
  const { attempts, config, now } = context;
  const { limits } = config;
  const sent = attempts.filter(({ outcome }) => outcome !== "not_sent" && outcome !== "throttled");
  if (!(effect === "idempotent" && idempotency) && !(effect === "reconcilable" && probe?.conclusive)) {
    return "It is not safe to send it again.";
  }
  const wouldBeRefusedAgain = isRefusal(last) && last.outcome !== "throttled" && !last.evidence.mayBeBusy;
  if (wouldBeRefusedAgain) return "An earlier attempt may have arrived.";
  if (sent.length > limits.repeats) return `It was sent ${sent.length} times.`;
  if (isPastDeadline(context)) return "The time for execution has run out.";

  const asked = Math.min(last.evidence.retryAfterSeconds ?? 0, limits.execution_seconds);
  const from = secondsAfter(last.endedAt ?? last.startedAt, Math.max(backoffSeconds(attempts.length - 1), asked));
  const timeout = prepared.reader.timeoutSeconds;
  if (effect === "idempotent" && idempotency) {
    // The repeat must also arrive while the key is kept, so it has to leave some time before the end.
    const usable = Math.max(idempotency.retentionSeconds - timeout, idempotency.retentionSeconds / 2);
    const notAfter = secondsAfter((sent[0] ?? last).startedAt, usable);
    return notAfter > now && notAfter > from ? { from, notAfter } : "The App no longer keeps its idempotency key.";
  }
  // Without an end time, a request may have left as late as its worker's lease and its timeout allowed.
  const settled = attempts
    .filter(isAmbiguous)
    .map(({ startedAt, endedAt }) => endedAt ?? secondsAfter(startedAt, limits.lease_seconds + timeout))
    .map((end) => secondsAfter(end, probe?.settleSeconds ?? 0));
  return { from: new Date(Math.max(...[from, ...settled].map(Number))), notAfter: null };
}

/** A repeat must not overwrite what someone else has written since. The Step's own values are no such change. */
async function sendAgain(history: AttemptHistory, read: ReadResult, notAfter: Date | null): Promise<StepOutcome> {
  const { context, prepared, first, error } = history;
  if (read.kind === "error") return afterFailedRead(history, read.problem);
  const current = read.kind === "record" ? read.record : null;
  // What an action without `sets` did to its record cannot be told from an outside change, so there the key must do.
  if (prepared.operation.kind !== "action" || Object.keys(prepared.written).length > 0) {
    if (read.kind === "absent") return unknown(`${error.detail} The record is gone, so it was not sent again.`);
    const applied = current ? appeared(prepared, first.before, current.raw) : [];
    const changed = current ? await driftSinceApproval(context, prepared, current.raw) : [];
    const drift = changed.filter(({ field }) => !applied.includes(field));
    if (drift.length > 0) {
      return unknown(`${error.detail} The record has changed since, so it was not sent again.`, { drift });
    }
  }
  const sent = await markAndSend(context, prepared, current, notAfter);
  return sent ? decideOutcome(sent, prepared) : { kind: "reload" };
}
