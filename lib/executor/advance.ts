import { findDrift } from "@/lib/contract/diff";
import { isUniqueViolation } from "@/lib/platform/database/failures";
import { Problem } from "@/lib/platform/errors";
import { Paused } from "./clearance";
import { evidenceIn, judge } from "./judge";
import { backOff, type Ending, errorOf, failed, isPassing, type Move, unknown } from "./move";
import { lookAtRecord } from "./read-back";
import { markAndSend } from "./send";
import { ambiguousOf, isPastDeadline, type Turn } from "./turn";
import { expectedOf, type Work, workOf } from "./work";

const RECORD_BUSY_SECONDS = 0.1;
const PAUSED_SECONDS = 2;

function skipped(detail: string): Ending {
  return { kind: "end", status: "skipped", error: { code: "skipped", detail } };
}

function stale(what: string, drift: Ending["drift"]): Ending {
  const detail = `${what} after the proposal, so nothing was sent. Read it again, and propose anew what is still wanted.`;
  return { kind: "end", status: "stale", drift, error: { code: "stale", detail } };
}

/** One Step at a time holds a record, across Plans and instances. False if another has it. */
async function holdRecord({ lease, step }: Turn, { recordKey }: Work): Promise<boolean> {
  if (recordKey === null || step.holding === recordKey) return true;
  const where = { planId: step.planId, index: step.index, status: "pending" as const };
  try {
    await lease.transaction(({ tx }) => tx.step.updateMany({ where, data: { holding: recordKey } }));
    return true;
  } catch (error) {
    if (isUniqueViolation(error)) return false;
    throw error;
  }
}

/** Hold the record, check that it is as approved, mark, send, and judge the answer. */
async function send(turn: Turn, work: Work): Promise<Move> {
  const { plan, step } = turn;
  if (!(await holdRecord(turn, work))) {
    return {
      kind: "wait",
      seconds: RECORD_BUSY_SECONDS * (1 + Math.random() * Math.min(step.waits + 1, 10)),
      why: null,
      counts: true,
    };
  }
  await turn.reach("record_held", plan.id);

  const sight = await lookAtRecord(work, work.target);
  if (sight.kind === "error") throw sight.problem;
  if (sight.kind === "absent") return stale("The record was deleted, or put out of reach,", []);
  const current = sight.kind === "record" ? sight.record : null;
  const drift = current ? findDrift(work.resource, await expectedOf(turn, work, current.raw), current.raw) : [];
  if (drift.length > 0) return stale(`The record changed (${drift.map(({ field }) => field).join(", ")})`, drift);
  await turn.reach("stale_checked", plan.id);

  const attempt = await markAndSend(turn, work, current);
  if (!attempt) return { kind: "again" };
  return judge({ ...turn, step: { ...step, status: "running" }, attempts: [...turn.attempts, attempt] }, work);
}

/** A marked Step that may no longer reach its App ends by what is already known. */
function withoutTheApp(turn: Turn, problem: Problem): Move {
  const accepted = turn.attempts.findLast(({ outcome }) => outcome === "accepted");
  if (accepted) return { kind: "end", status: "succeeded", result: evidenceIn(accepted).result };
  const hasLeft = ambiguousOf(turn.attempts).length > 0 || turn.attempts.at(-1)?.outcome === "refused";
  return hasLeft ? unknown(`The App may no longer be asked: ${problem.message}`) : failed(errorOf(problem));
}

/** Takes a Step as far as it can go now. */
export async function advance(turn: Turn): Promise<Move> {
  const { plan, step } = turn;
  const isMarked = step.status === "running";
  if (!isMarked && plan.approval === "cancelled") return skipped("The Plan was cancelled.");
  if (!isMarked && isPastDeadline(turn)) return skipped("It was still unsent when the time for execution ran out.");

  let isCleared = false;
  try {
    const work = await workOf(turn);
    isCleared = true;
    return await (isMarked ? judge(turn, work) : send(turn, work));
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    if (!isPastDeadline(turn)) {
      if (error instanceof Paused) return { kind: "wait", seconds: PAUSED_SECONDS, why: errorOf(error), counts: false };
      if (isCleared && isPassing(error)) return backOff(step.waits, errorOf(error), error.retryAfterSeconds);
    }
    // Read again: the fault may have come after this very turn's mark, and then "failed" would be a false promise.
    const where = { planId: plan.id, stepIndex: step.index };
    const attempts = await turn.db.attempt.findMany({ where, orderBy: { number: "asc" } });
    return isMarked || attempts.length > turn.attempts.length
      ? withoutTheApp({ ...turn, attempts }, error)
      : failed(errorOf(error));
  }
}
