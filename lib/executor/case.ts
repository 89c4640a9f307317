import type { Evidence, StepError } from "@/lib/plans/step";
import type { AttemptRow } from "@/lib/platform/database/rows";
import type { Problem } from "@/lib/platform/errors";
import type { Sight } from "./look";
import { backOff, errorOf, isPassing, type Move, unknown } from "./move";
import { ambiguousOf, evidenceIn, isPastDeadline, type Turn } from "./turn";
import type { Work } from "./work";

const CUT_OFF: StepError = { code: "app_error", detail: "The gateway stopped between the mark and the answer." };

/** A marked Step, and what is known of its attempts. */
export interface Case {
  readonly turn: Turn;
  readonly work: Work;
  /** The earliest attempt that may have written. */
  readonly first: AttemptRow;
  readonly last: AttemptRow;
  /** Of the last attempt. */
  readonly evidence: Evidence;
  readonly error: StepError;
}

export function caseOf(turn: Turn, work: Work): Case {
  const last = turn.attempts.at(-1);
  if (!last) throw new Error("A running Step has no attempt");
  const evidence = evidenceIn(last);
  return { turn, work, first: ambiguousOf(turn.attempts)[0] ?? last, last, evidence, error: evidence.error ?? CUT_OFF };
}

export async function readBack({ turn }: Case, look: Promise<Sight>): Promise<Sight> {
  const sight = await look;
  await turn.reach("read_back", turn.plan.id);
  return sight;
}

/** A read that failed is tried a few times. After that, nothing more can be found out. */
export function afterFailedLook({ turn, error }: Case, problem: Problem): Move {
  const mayRetry = isPassing(problem) && turn.step.waits < turn.config.limits.repeats && !isPastDeadline(turn);
  if (mayRetry) return backOff(turn.step.waits, errorOf(problem), problem.retryAfterSeconds);
  return unknown(`${error.detail} Reading back failed too: ${problem.message}`);
}
