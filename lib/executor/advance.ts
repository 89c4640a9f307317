import { contentOf } from "@/lib/plans/step";
import { asProblem, isUnreachable } from "@/lib/platform/database/failures";
import { Problem } from "@/lib/platform/errors";
import { clear, Paused } from "./clearance";
import { firstSend } from "./first-send";
import { judge } from "./judge";
import { LeaseLost } from "./lease";
import { backOff, type Ending, errorOf, failed, isPassing, type Move, unknown, type Wait } from "./move";
import { acceptedOf, ambiguousOf, evidenceIn, isPastDeadline, secondsSinceApproval, type Turn } from "./turn";
import { workOf } from "./work";

/** The longer a Plan has been held, the less often it asks, so that thousands behind one Connection stay cheap. */
function pause(turn: Turn, why: Paused): Wait {
  const seconds = Math.min(1 + secondsSinceApproval(turn) / 10, 30);
  return { kind: "wait", seconds, why: errorOf(why), counts: false };
}

function skipped(detail: string): Ending {
  return { kind: "end", status: "skipped", error: { code: "skipped", detail } };
}

/** A Step that can go no further ends by what is already known. */
async function giveUp({ db, plan, step, attempts: before }: Turn, problem: Problem): Promise<Ending> {
  // Read again: the fault may have come after this very turn's mark, and then "failed" would be a false promise.
  const where = { planId: plan.id, stepIndex: step.index };
  const attempts = await db.attempt.findMany({ where, orderBy: { number: "asc" } });
  const accepted = acceptedOf(attempts);
  if (accepted) return { kind: "end", status: "succeeded", result: evidenceIn(accepted).result };
  const isMarked = step.status === "running" || attempts.length > before.length;
  const hasLeft = ambiguousOf(attempts).length > 0 || (isMarked && attempts.at(-1)?.outcome === "refused");
  return hasLeft ? unknown(`The App can no longer be asked: ${problem.message}`) : failed(errorOf(problem));
}

/** A fault of the gateway's own must not keep a Plan open for ever. */
function afterBug(turn: Turn, err: unknown): Promise<Move> | Move {
  const { log, plan, step, config } = turn;
  log.error({ err, request_id: plan.requestId, plan_id: plan.id, step: step.index }, "A Step met an unexpected error");
  const problem = new Problem(asProblem(err).code, "The gateway had an unexpected error. Its log names this Plan.");
  return step.waits < config.limits.repeats ? backOff(step.waits, errorOf(problem)) : giveUp(turn, problem);
}

/** Takes a Step as far as it can go now. */
export async function advance(turn: Turn): Promise<Move> {
  const { plan, step } = turn;
  const isMarked = step.status === "running";
  if (!isMarked && plan.approval === "cancelled") return skipped("The Plan was cancelled.");
  if (!isMarked && isPastDeadline(turn)) return skipped("It was still unsent when the time for execution ran out.");

  let isCleared = false;
  try {
    const content = contentOf(step);
    const work = await workOf(turn, content, await clear(turn, content));
    isCleared = true;
    return await (isMarked ? judge(turn, work) : firstSend(turn, work));
  } catch (error) {
    if (error instanceof LeaseLost || isUnreachable(error)) throw error;
    if (!(error instanceof Problem)) return afterBug(turn, error);
    if (isPastDeadline(turn)) return giveUp(turn, error);
    if (error instanceof Paused) return pause(turn, error);
    const mayPass = isCleared && isPassing(error);
    return mayPass ? backOff(step.waits, errorOf(error), error.retryAfterSeconds) : giveUp(turn, error);
  }
}
