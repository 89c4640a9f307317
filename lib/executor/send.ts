import { setTimeout as sleep } from "node:timers/promises";
import { GATEWAY } from "@/lib/audit/event";
import { recordEvent } from "@/lib/audit/record-event";
import { isSuccess, type RawRecord, refusalOf } from "@/lib/calls/app-reader";
import type { AppRequest } from "@/lib/contract/catalog";
import { recordId } from "@/lib/contract/path";
import { unwrapRecord, unwrapResult } from "@/lib/contract/record";
import { aboutPlan, updatePlan } from "@/lib/plans/plan";
import { type Evidence, encode, snapshotOf } from "@/lib/plans/step";
import { asProblem } from "@/lib/platform/database/failures";
import type { AttemptOutcome, AttemptRow } from "@/lib/platform/database/rows";
import { secondsAfter } from "@/lib/platform/time";
import { retryAfterSeconds } from "@/lib/upstream/read-answer";
import type { Exchange } from "@/lib/upstream/upstream";
import { errorOf } from "./move";
import type { Turn } from "./turn";
import { requestOf, type Work } from "./work";

const KEEP_TRIES = 30;

/** Commits the attempt before its first byte leaves. Null if anything has changed since the Step was cleared. */
function mark(turn: Turn, work: Work, request: AppRequest, current: RawRecord | null): Promise<AttemptRow | null> {
  const { step, lease, config } = turn;
  return lease.transaction(async (locked) => {
    const { tx, plan, now } = locked;
    const { version } = await tx.unsafeShared.tenant.findUniqueOrThrow({ where: { id: tx.tenantId } });
    if (version !== turn.tenant.version || plan.approval !== turn.plan.approval || (plan.deadline ?? now) <= now)
      return null;
    const where = { planId: plan.id, index: step.index, status: step.status };
    const { count } = await tx.step.updateMany({ where, data: { status: "running", error: null } });
    if (count === 0) return null;

    const number = turn.attempts.length + 1;
    await updatePlan(locked, { status: "running", dueAt: secondsAfter(now, config.limits.lease_seconds) });
    const about = { connection: work.binding.connection.name, operation: step.operation, recordId: work.target.id };
    recordEvent(tx, {
      ...aboutPlan(plan, GATEWAY),
      ...about,
      type: "step.marked",
      data: { index: step.index, attempt: number },
    });
    const before = current && encode(snapshotOf(work.resource, current.raw));
    return tx.attempt.create({
      data: {
        planId: plan.id,
        stepIndex: step.index,
        number,
        leaseToken: lease.token,
        request: encode(request),
        before,
        startedAt: now,
      },
    });
  });
}

function evidenceOf({ resource, operation }: Work, exchange: Exchange): [AttemptOutcome, Evidence] {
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

/**
 * Stores the answer, with or without the lease: it is evidence either way. It is the one thing that cannot be had
 * again, so it outwaits a database that is restarting.
 */
async function keep(
  { db }: Turn,
  attempt: AttemptRow,
  outcome: AttemptOutcome,
  evidence: Evidence,
): Promise<AttemptRow> {
  const { planId, stepIndex, number } = attempt;
  for (let tries = 1; ; tries++) {
    try {
      const data = { outcome, answer: encode(evidence), endedAt: await db.now() };
      await db.attempt.updateMany({ where: { planId, stepIndex, number }, data });
      return { ...attempt, ...data };
    } catch (error) {
      if (tries === KEEP_TRIES || asProblem(error).code !== "service_unavailable") throw error;
      await sleep(1_000);
    }
  }
}

/** A weak ETag never satisfies If-Match. */
export function preconditionOf({ operation }: Work, current: RawRecord | null): string | null {
  return operation.ifMatch && current?.etag && !current.etag.startsWith("W/") ? current.etag : null;
}

/** Marks, then sends once. Null if the mark was refused, and so nothing was sent. */
export async function markAndSend(turn: Turn, work: Work, current: RawRecord | null): Promise<AttemptRow | null> {
  const { plan, config, upstream } = turn;
  const { idempotency } = work.operation;
  const etag = preconditionOf(work, current);
  const request = requestOf(work, current?.raw ?? null);
  const headers = {
    ...(idempotency && { [idempotency.header.toLowerCase()]: work.marker }),
    ...(etag && { "if-match": etag }),
  };
  const send = await upstream.prepareWrite(work.reader.endpoint, request, headers);

  const leaseEnds = performance.now() + config.limits.lease_seconds * 1000;
  const attempt = await mark(turn, work, request, current);
  if (!attempt) return null;
  await turn.reach("marked", plan.id);
  // The process stood still for so long that another worker may have taken the Plan up.
  if (performance.now() > leaseEnds) return keep(turn, attempt, "never_left", {});

  const exchange = await send();
  await turn.reach("sent", plan.id);
  const kept = await keep(turn, attempt, ...evidenceOf(work, exchange));
  await turn.reach("answer_kept", plan.id);
  return kept;
}
