import type { Change, Mismatch } from "@/lib/contract/catalog";
import type { StepError } from "@/lib/plans/step";
import type { Problem } from "@/lib/platform/errors";
import type { Json } from "@/lib/platform/json";

/** A field that changed while a Step ran. It is the Step's own if the Step wrote it, and otherwise a side effect. */
export type Observation = { record: string; field: string; value: Json; isOwn: boolean };

export type Ending = {
  kind: "end";
  status: "succeeded" | "failed" | "stale" | "unknown" | "skipped";
  error?: StepError;
  result?: Json;
  mismatches?: Mismatch[];
  drift?: Change[];
  observed?: Observation[];
  /** The record, where the proposal could not name it. */
  record?: { id: string; key: string; label: string | null; url: string | null };
};

/** `unmark` is for a Step that provably wrote nothing, which becomes pending again. */
export type Wait = { kind: "wait"; seconds: number; why: StepError | null; counts: boolean; unmark?: boolean };

/** What a look at a Step comes to. After "again", the rows have moved on and it needs a fresh look. */
export type Move = Ending | Wait | { kind: "again" };

/** Doubles from half a second, and from 8 grows by one: a short outage is noticed soon, and a long one costs little. */
export function backoffSeconds(times: number): number {
  return Math.min(0.5 * 2 ** times, 4 + times);
}

export function errorOf(problem: Problem): StepError {
  return { code: problem.code, detail: problem.message };
}

export function failed(error: StepError): Ending {
  return { kind: "end", status: "failed", error };
}

export function stale(detail: string, drift: Change[]): Ending {
  return { kind: "end", status: "stale", drift, error: { code: "stale", detail } };
}

export function unknown(cause: string, more: Partial<Ending> = {}): Ending {
  const detail = `It is not known whether the App applied this Step. ${cause} A person must check the App and settle it.`;
  return { ...more, kind: "end", status: "unknown", error: { code: "unknown", detail } };
}

/** Waits longer each time in a row that it comes to this. */
export function backOff(waits: number, why: StepError, atLeastSeconds = 0): Wait {
  return { kind: "wait", seconds: Math.max(backoffSeconds(waits), atLeastSeconds), why, counts: true };
}

/** Whether trying the same read later could give another answer. */
export function isPassing(problem: Problem): boolean {
  return problem.retryAfterSeconds !== undefined || ["app_error", "app_timeout", "unavailable"].includes(problem.code);
}
