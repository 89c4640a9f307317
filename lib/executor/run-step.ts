import { isBehindOthers } from "@/lib/plans/follow-up/undo-order";
import { type StepError, stored } from "@/lib/plans/stored-step";
import { asProblem, isUnreachable } from "@/lib/platform/database/failures";
import { Problem } from "@/lib/platform/errors";
import { boundResult } from "./bound-result";
import { decideOutcome } from "./decide-outcome";
import { LeaseLost } from "./lease";
import { Paused, type PreparedStep, prepareStep, reauthorize } from "./prepare-step";
import { readRecord } from "./read-back";
import { markAndSend } from "./send";
import { findSideEffects, watchRelated } from "./side-effects";
import { driftSinceApproval } from "./stale-check";
import {
  findAccepted,
  isAmbiguous,
  isPastDeadline,
  isRefusal,
  loadAttempts,
  type StepContext,
  secondsSinceApproval,
} from "./step-context";
import {
  backOff,
  type Ending,
  failed,
  isTransient,
  type StepOutcome,
  skipped,
  stale,
  unknown,
  type Wait,
} from "./step-outcome";

const NOTHING_SENT = "after the proposal, so nothing was sent. Read it again, and propose anew what is still wanted.";
const RELATED_NOT_READ = "The App applied this Step, but its related records are not read back yet.";
const BEHIND_OTHERS = {
  code: "pending",
  detail: "It waits for the Undo of a later Plan, which must be decided and carried out first.",
} as const;

/** Takes a Step as far as it can go now. docs/execution.md draws its states. */
export async function runStep(context: StepContext): Promise<StepOutcome> {
  const { plan, step } = context;
  const isMarked = step.status === "running";
  if (!isMarked && plan.approval === "cancelled") return skipped("The Plan was cancelled.");
  if (!isMarked && isPastDeadline(context)) return skipped("It was still unsent when the time for execution ran out.");
  if (!isMarked && (await isBehindOthers(context.db, plan))) return pause(context, BEHIND_OTHERS);

  let isPrepared = false;
  try {
    const content = stored.content(step);
    const prepared = await prepareStep(context, content, await reauthorize(context, content));
    isPrepared = true;
    const outcome = await (isMarked ? conclude(context, prepared) : checkAndSend(context, prepared));
    return outcome.kind === "end"
      ? { ...outcome, result: await boundResult(context, prepared, outcome.result) }
      : outcome;
  } catch (error) {
    if (error instanceof LeaseLost || isUnreachable(error)) throw error;
    if (!(error instanceof Problem)) return afterBug(context, error);
    if (isPastDeadline(context)) return giveUp(context, error);
    if (error instanceof Paused) return pause(context, error.summary);
    const mayRetry = isPrepared && isTransient(error);
    return mayRetry ? backOff(step.waits, error.summary, error.retryAfterSeconds) : giveUp(context, error);
  }
}

/** For a Step that has written nothing: hold the record, check that it is as approved, mark, send, and decide. */
async function checkAndSend(context: StepContext, prepared: PreparedStep): Promise<StepOutcome> {
  if (!(await holdRecord(context, prepared))) return waitForRecord(context);
  await context.reach("record_held", context.plan.id);
  const watched = await watchRelated(context, prepared);

  const read = await readRecord(prepared);
  if (read.kind === "error") throw read.problem;
  if (read.kind === "absent") return stale(`The record was deleted, or put out of reach, ${NOTHING_SENT}`, []);
  const current = read.kind === "record" ? read.record : null;
  const drift = current ? await driftSinceApproval(context, prepared, current.raw) : [];
  const fields = drift.map(({ field }) => field).join(", ");
  if (drift.length > 0) return stale(`The record changed (${fields}) ${NOTHING_SENT}`, drift);
  await context.reach("stale_checked", context.plan.id);

  const sent = await markAndSend({ ...context, step: { ...context.step, watched } }, prepared, current);
  return sent ? conclude(sent, prepared) : { kind: "reload" };
}

/** For a marked Step: its outcome, and after a success what else it has changed. */
async function conclude(context: StepContext, prepared: PreparedStep): Promise<StepOutcome> {
  const outcome = await decideOutcome(context, prepared);
  if (outcome.kind !== "end" || outcome.status !== "succeeded") return outcome;
  try {
    return { ...outcome, observed: [...(outcome.observed ?? []), ...(await findSideEffects(context, prepared))] };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const why = { code: error.code, detail: `${RELATED_NOT_READ} ${error.message}` };
    return backOff(context.step.waits, why, error.retryAfterSeconds);
  }
}

async function holdRecord({ lease, step }: StepContext, { recordKey }: PreparedStep): Promise<boolean> {
  return recordKey === null || step.holding === recordKey || lease.holdRecord(step.index, recordKey);
}

/** The longer a Plan has waited, the less often it asks, so that a crowd around one record stays cheap. */
function waitForRecord(context: StepContext): Wait {
  const seconds = 0.05 + Math.random() * Math.min(secondsSinceApproval(context) / 2, 3);
  return { kind: "wait", seconds, why: null, counts: false };
}

/** Likewise, so that thousands of Plans behind one disabled Connection stay cheap. */
function pause(context: StepContext, why: StepError): Wait {
  const seconds = Math.min(1 + secondsSinceApproval(context) / 10, 30);
  return { kind: "wait", seconds, why, counts: false };
}

/** A Step that can go no further ends by what is already known. */
async function giveUp({ db, step, attempts: before }: StepContext, problem: Problem): Promise<Ending> {
  // Read again: the fault may have come after this very run's mark, and then "failed" would be a false promise.
  const attempts = await loadAttempts(db, step);
  const accepted = findAccepted(attempts);
  if (accepted) return { kind: "end", status: "succeeded", result: accepted.evidence.result };
  const isMarked = step.status === "running" || attempts.length > before.length;
  const mayHaveWritten = attempts.some(isAmbiguous) || (isMarked && attempts.slice(-1).some(isRefusal));
  return mayHaveWritten ? unknown(`The App can no longer be asked: ${problem.message}`) : failed(problem.summary);
}

/** A fault of the gateway's own must not keep a Plan open for ever. */
function afterBug(context: StepContext, err: unknown): Promise<StepOutcome> | StepOutcome {
  const { log, plan, step, config } = context;
  log.error({ err, request_id: plan.requestId, plan_id: plan.id, step: step.index }, "A Step met an unexpected error");
  const problem = new Problem(asProblem(err).code, "The gateway had an unexpected error. Its log names this Plan.");
  return step.waits < config.limits.repeats ? backOff(step.waits, problem.summary) : giveUp(context, problem);
}
