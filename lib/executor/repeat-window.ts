import { secondsAfter } from "@/lib/platform/time";
import type { Case } from "./case";
import { probeOf } from "./look";
import { backoffSeconds } from "./move";
import { ambiguousOf, isPastDeadline } from "./turn";

export type RepeatWindow = { from: Date; notAfter: Date | null };

/** When the effect allows a Step that may have arrived to be sent again, or why it never does. */
export function repeatWindow({ turn, work, last, evidence }: Case): RepeatWindow | string {
  const { effect, idempotency } = work.operation;
  const { limits } = turn.config;
  const probe = probeOf(work);
  const sent = turn.attempts.filter(({ outcome }) => outcome !== "never_left");
  if (!(effect === "idempotent" && idempotency) && !(effect === "reconcilable" && probe?.conclusive)) {
    return "It is not safe to send it again.";
  }
  // 409 and 429 ask for patience. Any other refusal would only be given again.
  if (last.outcome === "refused" && evidence.status !== 409 && evidence.status !== 429) {
    return "An earlier attempt may have arrived.";
  }
  if (sent.length > limits.repeats) return `It was sent ${sent.length} times.`;
  if (isPastDeadline(turn)) return "The time for execution has run out.";

  const asked = Math.min(evidence.retryAfterSeconds ?? 0, limits.execution_seconds);
  const from = secondsAfter(last.endedAt ?? last.startedAt, Math.max(backoffSeconds(turn.attempts.length - 1), asked));
  const timeout = work.reader.endpoint.timeoutMs / 1000;
  if (effect === "idempotent" && idempotency) {
    // The repeat must also arrive while the key is kept, so it has to leave some time before the end.
    const usable = Math.max(idempotency.retentionSeconds - timeout, idempotency.retentionSeconds / 2);
    const notAfter = secondsAfter((sent[0] ?? last).startedAt, usable);
    return notAfter > turn.now && notAfter > from ? { from, notAfter } : "The App no longer keeps its idempotency key.";
  }
  // Without an end time, a request may have left as late as its worker's lease and its timeout allowed.
  const settled = ambiguousOf(turn.attempts).map(({ startedAt, endedAt }) =>
    secondsAfter(endedAt ?? secondsAfter(startedAt, limits.lease_seconds + timeout), probe?.settleSeconds ?? 0),
  );
  return { from: new Date(Math.max(...[from, ...settled].map(Number))), notAfter: null };
}
