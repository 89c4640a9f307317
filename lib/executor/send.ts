import { setTimeout as sleep } from "node:timers/promises";
import { GATEWAY } from "@/lib/audit/event";
import type { Payload, RawRecord, SendResult } from "@/lib/connectors/connector";
import { comparedValues, storedValues } from "@/lib/contract/records/diff";
import { aboutPlan } from "@/lib/plans/plan";
import { attemptColumns, encode, parseAttempt } from "@/lib/plans/stored-step";
import { isUnreachable } from "@/lib/platform/database/failures";
import { plannedOnce } from "@/lib/platform/database/planned-once";
import type { AttemptRow } from "@/lib/platform/database/rows";
import { boundResult } from "./bound-result";
import type { PreparedStep } from "./prepare-step";
import type { StepContext } from "./step-context";

const SAVE_RETRY_MS = 250;
const SAVE_TRIES_WHILE_STOPPING = 40;

/** The share of a lease that a mark leaves at least. To renew it each time would write to all of the Plan's indexes. */
const LEASE_LEFT = 0.9;

const HELD_BACK: SendResult = {
  outcome: "not_sent",
  error: { code: "service_unavailable", detail: "The gateway was interrupted, and did not send it." },
};

/**
 * Marks, then sends once, no later than `notAfter`. `current` is the record as it has just been read. Gives the context
 * as it is after the answer, or null if the mark was refused.
 */
export async function markAndSend(
  context: StepContext,
  prepared: PreparedStep,
  current: RawRecord | null,
  notAfter: Date | null = null,
): Promise<StepContext | null> {
  const { plan, config } = context;
  const { connector } = prepared.reader;
  const approved = prepared.payload ?? connector.prepare(prepared, prepared.input, current?.raw ?? null);
  const { payload, send } = await connector.sender(prepared, approved, current);

  const leaseEnds = performance.now() + config.limits.lease_seconds * LEASE_LEFT * 1000;
  const marked = await mark(context, prepared, { payload, current, notAfter }).catch(async (error) => {
    // The commit may have gone through unheard. Only this worker knows that nothing followed it.
    if (isUnreachable(error)) await saveAttemptResult(context, HELD_BACK);
    throw error;
  });
  if (!marked) return null;
  await context.reach("marked", plan.id);

  // After standing still for that long, this worker may no longer be the Plan's.
  const result = performance.now() < leaseEnds ? await send() : HELD_BACK;
  await context.reach("sent", plan.id);
  const bounded = { ...result, result: await boundResult(context, prepared, result.result) };
  const attempt = parseAttempt((await saveAttemptResult(context, bounded)) ?? marked);
  await context.reach("answer_kept", plan.id);
  const step = { ...context.step, status: "running" as const, waits: 0 };
  return { ...context, step, attempts: [...context.attempts, attempt], now: attempt.endedAt ?? context.now };
}

/** Each condition is what the Step was authorized under. */
const MARK = `
  step AS (
    UPDATE "Step" s SET "status" = 'running', "error" = NULL, "waits" = 0, "watched" = $14 FROM held
    WHERE s."tenantId" = $1 AND s."planId" = $2 AND s."index" = $5 AND s."status"::text = $6
      AND held."version" = $7 AND held."approval"::text = $8 AND held."now" < COALESCE($9::timestamptz, 'infinity')
    RETURNING held."now"),
  plan AS (
    UPDATE "Plan" SET "status" = 'running', "dueAt" = step."now" + make_interval(secs => $10::float8) FROM step
    WHERE "tenantId" = $1 AND "id" = $2
      AND ("status" <> 'running' OR "dueAt" < step."now" + make_interval(secs => $10 * ${LEASE_LEFT}))),
  changed AS (
    INSERT INTO "Attempt" ("tenantId", "planId", "stepIndex", "number", "leaseToken", "request", "before", "startedAt")
    SELECT $1, $2, $5, $11, $3, $12, $13, step."now" FROM step RETURNING *)`;

/** Commits the attempt before its first byte leaves. Null if anything has changed since the Step was authorized. */
function mark(
  { plan, step, lease, tenant, attempts, config }: StepContext,
  { binding, resource, target, written }: PreparedStep,
  { payload, current, notAfter }: { payload: Payload; current: RawRecord | null; notAfter: Date | null },
): Promise<AttemptRow | null> {
  const number = attempts.length + 1;
  const end = notAfter && !(plan.deadline && plan.deadline < notAfter) ? notAfter : plan.deadline;
  const conditions = [step.index, step.status, tenant.version, plan.approval, end?.toISOString() ?? null];
  const before = current && storedValues(resource, comparedValues(resource, current.raw), Object.keys(written));
  const attempt = [number, encode(payload), before && encode(before)];
  const about = { connection: binding.connection.name, operation: step.operation, recordId: target.id };
  return lease.change(MARK, [...conditions, config.limits.lease_seconds, ...attempt, step.watched], {
    ...aboutPlan(plan, GATEWAY),
    ...about,
    type: "step.marked",
    data: { index: step.index, attempt: number },
  });
}

/**
 * Saves with or without the lease, since the result is evidence either way. It is the one thing that cannot be had
 * again, so this waits for a database that is down. Null if the mark was never committed, or has been erased since.
 */
async function saveAttemptResult(context: StepContext, result: SendResult): Promise<AttemptRow | null> {
  const { db, plan, step, attempts, lease, stopping } = context;
  const columns = attemptColumns(result);
  const sql = `UPDATE "Attempt" SET "outcome" = $6::"AttemptOutcome", "answer" = $7, "result" = $8, "endedAt" = clock_timestamp()
    WHERE "tenantId" = $1 AND "planId" = $2 AND "stepIndex" = $3 AND "number" = $4 AND "leaseToken" = $5
      AND "request" <> '{}' RETURNING *`;
  const key = [db.tenantId, plan.id, step.index, attempts.length + 1, lease.token];
  const values = [...key, columns.outcome, columns.answer, columns.result];
  for (let triesLeft = SAVE_TRIES_WHILE_STOPPING; ; triesLeft -= Number(stopping.aborted)) {
    try {
      return (await db.unsafeSql<AttemptRow>(plannedOnce(sql), ...values))[0] ?? null;
    } catch (error) {
      if (triesLeft === 0 || !isUnreachable(error)) throw error;
      await sleep(SAVE_RETRY_MS);
    }
  }
}
