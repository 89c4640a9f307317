import { type RawRecord, refusalOf } from "@/lib/calls/app-reader";
import { unwrapRecord, unwrapResult } from "@/lib/connectors/http/answer";
import { recordId } from "@/lib/contract/records/target";
import type { Evidence, StepError } from "@/lib/plans/step";
import { isUnreachable } from "@/lib/platform/database/failures";
import type { AttemptOutcome } from "@/lib/platform/database/rows";
import { isSuccess } from "@/lib/upstream/messages";
import { retryAfterSeconds } from "@/lib/upstream/read-answer";
import type { Exchange } from "@/lib/upstream/upstream";
import { keep, mark } from "./attempts";
import { errorOf } from "./move";
import type { Turn } from "./turn";
import { requestOf, type Work } from "./work";

const HELD_BACK: StepError = {
  code: "service_unavailable",
  detail: "The gateway was interrupted, and did not send it.",
};

export function evidenceOf(
  { resource, operation }: Pick<Work, "resource" | "operation">,
  exchange: Exchange,
): [AttemptOutcome, Evidence] {
  if (exchange.kind !== "answered") return [exchange.kind, { error: errorOf(exchange.problem) }];
  const { answer } = exchange;
  const { status } = answer;
  if (isSuccess(answer)) {
    const record = unwrapRecord(resource, operation, answer);
    const id = (record && recordId(resource, record)) ?? undefined;
    return ["accepted", { status, result: unwrapResult(resource, operation, answer), recordId: id }];
  }
  // "See Other" and its elder are how many Apps answer a write that they did carry out.
  const outcome = status >= 500 || status === 302 || status === 303 ? "ambiguous" : "refused";
  return [
    outcome,
    { status, error: errorOf(refusalOf(resource, operation, answer)), retryAfterSeconds: retryAfterSeconds(answer) },
  ];
}

/** The idempotency key, and the precondition. A weak ETag never satisfies If-Match. */
export function headersOf(
  { operation: { idempotency, ifMatch }, marker }: Pick<Work, "operation" | "marker">,
  etag: string | null,
): Record<string, string> {
  return {
    ...(idempotency && { [idempotency.header.toLowerCase()]: marker }),
    ...(ifMatch && etag && !etag.startsWith("W/") && { "if-match": etag }),
  };
}

/** Marks, then sends once. Gives the turn as it is after the answer, or null if the mark was refused. */
export async function markAndSend(
  turn: Turn,
  work: Work,
  current: RawRecord | null,
  notAfter: Date | null = null,
): Promise<Turn | null> {
  const { plan, config, upstream } = turn;
  const request = requestOf(work, current?.raw ?? null);
  const send = await upstream.prepareWrite(work.reader.endpoint, request, headersOf(work, current?.etag ?? null));

  const leaseEnds = performance.now() + config.limits.lease_seconds * 1000;
  const marked = await mark(turn, work, { request, current, notAfter }).catch(async (error) => {
    // The commit may have gone through unheard. Only this worker knows that nothing followed it.
    if (isUnreachable(error)) await keep(turn, "never_left", { error: HELD_BACK });
    throw error;
  });
  if (!marked) return null;
  await turn.reach("marked", plan.id);

  // After standing still for a whole lease, this worker may no longer be the Plan's.
  const exchange = performance.now() < leaseEnds ? await send() : null;
  await turn.reach("sent", plan.id);
  const [outcome, evidence] = exchange ? evidenceOf(work, exchange) : ["never_left" as const, { error: HELD_BACK }];
  const attempt = (await keep(turn, outcome, evidence)) ?? marked;
  await turn.reach("answer_kept", plan.id);
  const step = { ...turn.step, status: "running" as const, waits: 0 };
  return { ...turn, step, attempts: [...turn.attempts, attempt], now: attempt.endedAt ?? turn.now };
}
