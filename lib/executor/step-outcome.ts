import type { Change, Mismatch } from "@/lib/contract/catalog";
import type { Observation, StepError } from "@/lib/plans/stored-step";
import type { Problem } from "@/lib/platform/errors";
import type { Json } from "@/lib/platform/json";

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

export type Wait = {
  kind: "wait";
  seconds: number;
  why: StepError | null;
  /** Whether it makes the next wait longer. */
  counts: boolean;
  /** For a Step that provably wrote nothing, which becomes pending again. */
  unmark?: boolean;
};

/** What running a Step comes to. After "reload", its rows have changed and must be read again. */
export type StepOutcome = Ending | Wait | { kind: "reload" };

export function failed(error: StepError): Ending {
  return { kind: "end", status: "failed", error };
}

export function skipped(detail: string): Ending {
  return { kind: "end", status: "skipped", error: { code: "skipped", detail } };
}

export function stale(detail: string, drift: Change[]): Ending {
  return { kind: "end", status: "stale", drift, error: { code: "stale", detail } };
}

/** What a failed call's message says for a caller who may repeat it, and its code for a network's fault. */
const FOR_CALLERS =
  / (Try again later|Wait, then try again|Correct the request before you try again|Ask for less)\.| \((E[A-Z_]{3,}|UND_ERR_\w+)\)/g;

export function unknown(cause: string, more: Partial<Ending> = {}): Ending {
  const detail = `It is not known whether the App applied this Step. ${cause.replace(FOR_CALLERS, "")} A person must check the App and settle it.`;
  return { ...more, kind: "end", status: "unknown", error: { code: "unknown", detail } };
}

/** Doubles from half a second, and from 8 grows by one: a short outage is noticed soon, and a long one costs little. */
export function backoffSeconds(times: number): number {
  return Math.min(0.5 * 2 ** times, 4 + times);
}

export function backOff(waits: number, why: StepError, atLeastSeconds = 0): Wait {
  return { kind: "wait", seconds: Math.max(backoffSeconds(waits), atLeastSeconds), why, counts: true };
}

/** Whether trying the same read later could give another answer. */
export function isTransient(problem: Problem): boolean {
  return problem.retryAfterSeconds !== undefined || ["app_error", "app_timeout", "unavailable"].includes(problem.code);
}
