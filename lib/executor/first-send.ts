import { isUniqueViolation } from "@/lib/platform/database/failures";
import { judge } from "./judge";
import { lookAtRecord } from "./look";
import { type Move, stale } from "./move";
import { watchAncestors } from "./observe";
import { markAndSend } from "./send";
import { driftOf } from "./stale-check";
import { secondsSinceApproval, type Turn } from "./turn";
import type { Work } from "./work";

const NOTHING_SENT = "after the proposal, so nothing was sent. Read it again, and propose anew what is still wanted.";

/** One Step at a time holds a record, across Plans and instances. False if another has it. */
async function holdRecord({ db, lease, step }: Turn, { recordKey }: Work): Promise<boolean> {
  if (recordKey === null || step.holding === recordKey) return true;
  const { planId, index } = step;
  const where = { planId, index, status: "pending" as const, plan: { leaseToken: lease.token } };
  try {
    return (await db.step.updateMany({ where, data: { holding: recordKey } })).count > 0;
  } catch (error) {
    if (isUniqueViolation(error)) return false;
    throw error;
  }
}

/** The longer a Plan has waited, the less often it asks, so that a crowd around one record stays cheap. */
function waitForRecord(turn: Turn): Move {
  const seconds = 0.05 + Math.random() * Math.min(secondsSinceApproval(turn) / 2, 3);
  return { kind: "wait", seconds, why: null, counts: false };
}

/** For a Step that has written nothing: hold the record, check that it is as approved, mark, send, and judge. */
export async function firstSend(turn: Turn, work: Work): Promise<Move> {
  if (!(await holdRecord(turn, work))) return waitForRecord(turn);
  await turn.reach("record_held", turn.plan.id);
  const sideEffects = await watchAncestors(turn, work);

  const sight = await lookAtRecord(work, work.target);
  if (sight.kind === "error") throw sight.problem;
  if (sight.kind === "absent") return stale(`The record was deleted, or put out of reach, ${NOTHING_SENT}`, []);
  const current = sight.kind === "record" ? sight.record : null;
  const drift = current ? await driftOf(turn, work, current.raw) : [];
  const fields = drift.map(({ field }) => field).join(", ");
  if (drift.length > 0) return stale(`The record changed (${fields}) ${NOTHING_SENT}`, drift);
  await turn.reach("stale_checked", turn.plan.id);

  const sent = await markAndSend(turn, work, current);
  const move: Move = sent ? await judge(sent, work) : { kind: "again" };
  if (move.kind !== "end" || move.status !== "succeeded") return move;
  return { ...move, observed: [...(move.observed ?? []), ...(await sideEffects())] };
}
