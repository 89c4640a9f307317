import { setTimeout as sleep } from "node:timers/promises";
import { GATEWAY } from "@/lib/audit/event";
import { recordEvent } from "@/lib/audit/record-event";
import type { RawRecord } from "@/lib/calls/app-reader";
import { aboutPlan, updatePlan } from "@/lib/plans/plan";
import { type Evidence, encode } from "@/lib/plans/step";
import { isUnreachable } from "@/lib/platform/database/failures";
import type { AttemptOutcome, AttemptRow } from "@/lib/platform/database/rows";
import type { HttpRequest } from "@/lib/upstream/messages";
import { valuesOf } from "./observe";
import type { Turn } from "./turn";
import type { Work } from "./work";

const KEEP_RETRY_MS = 250;
const KEEP_TRIES_WHILE_STOPPING = 40;

/** A request that is about to leave, the record as it has just been read, and the last moment at which it may. */
export type Departure = { request: HttpRequest; current: RawRecord | null; notAfter: Date | null };

/** Commits the attempt before its first byte leaves. Null if anything has changed since the Step was cleared. */
export function mark(turn: Turn, work: Work, { request, current, notAfter }: Departure): Promise<AttemptRow | null> {
  const { step, lease } = turn;
  return lease.transaction(turn.plan, async (locked, version) => {
    const { tx, plan, now } = locked;
    const isLate = [plan.deadline, notAfter].some((end) => end !== null && end <= now);
    if (isLate || version !== turn.tenant.version || plan.approval !== turn.plan.approval) return null;
    const where = { planId: plan.id, index: step.index, status: step.status };
    const { count } = await tx.step.updateMany({ where, data: { status: "running", error: null, waits: 0 } });
    if (count === 0) return null;
    if (plan.status === "pending") await updatePlan(locked, { status: "running" });

    const number = turn.attempts.length + 1;
    const about = { connection: work.binding.connection.name, operation: step.operation, recordId: work.target.id };
    const data = { index: step.index, attempt: number };
    recordEvent(tx, { ...aboutPlan(plan, GATEWAY), ...about, type: "step.marked", data });
    return tx.attempt.create({
      data: {
        planId: plan.id,
        stepIndex: step.index,
        number,
        leaseToken: lease.token,
        request: encode(request),
        before: current && encode(valuesOf(work.resource, current.raw)),
        startedAt: now,
      },
    });
  });
}

/**
 * Stores what became of this turn's attempt, with or without the lease: it is evidence either way. It is the one thing
 * that cannot be had again, so it outwaits a database that is down. Null if the mark was never committed.
 */
export async function keep(turn: Turn, outcome: AttemptOutcome, evidence: Evidence): Promise<AttemptRow | null> {
  const { db, plan, step, attempts, lease, stopping } = turn;
  const sql = `UPDATE "Attempt" SET "outcome" = $6::"AttemptOutcome", "answer" = $7, "endedAt" = clock_timestamp()
    WHERE "tenantId" = $1 AND "planId" = $2 AND "stepIndex" = $3 AND "number" = $4 AND "leaseToken" = $5 RETURNING *`;
  const values = [db.tenantId, plan.id, step.index, attempts.length + 1, lease.token, outcome, encode(evidence)];
  for (let triesLeft = KEEP_TRIES_WHILE_STOPPING; ; triesLeft -= Number(stopping.aborted)) {
    try {
      return (await db.unsafeSql<AttemptRow>(sql, ...values))[0] ?? null;
    } catch (error) {
      if (triesLeft === 0 || !isUnreachable(error)) throw error;
      await sleep(KEEP_RETRY_MS);
    }
  }
}
