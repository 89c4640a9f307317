import { afterAcceptance, lookAtResult } from "./after-acceptance";
import { afterAmbiguity } from "./after-ambiguity";
import { afterRefusal } from "./after-refusal";
import { caseOf, readBack } from "./case";
import { backOff, type Move } from "./move";
import { acceptedOf, ambiguousOf, evidenceIn, type Turn } from "./turn";
import type { Work } from "./work";

/** Decides what becomes of a marked Step, from its attempts alone. It gives the same after a crash as before. */
export async function judge(turn: Turn, work: Work): Promise<Move> {
  const known = caseOf(turn, work);
  const accepted = acceptedOf(turn.attempts);
  if (accepted) {
    const evidence = evidenceIn(accepted);
    return afterAcceptance(work, known.first, evidence, await readBack(known, lookAtResult(work, evidence)));
  }
  if (ambiguousOf(turn.attempts).length > 0) {
    const next = await afterAmbiguity(known);
    return "kind" in next ? next : judge(next, work);
  }
  if (known.last.outcome === "refused") return afterRefusal(known);
  return { ...backOff(turn.attempts.length - 1, known.error), unmark: true };
}
