import type { App } from "@modelcontextprotocol/ext-apps";
import { useEffect, useState } from "react";
import type { CardWords } from "@/lib/plans/views/card-words";
import type { PlanView } from "@/lib/plans/views/schemas";
import { NO_WORDS, Refused, readPlan, readWords } from "./read-plan";

/** An end is told at once. An edit, a vote or a Step's progress shows when the wait is over. */
const WAIT_MS = { inReview: 20_000, running: 2000 };
/** A server that is stopping answers without waiting. */
const SHORTEST_ROUND_MS = 1000;
const LONGEST_PAUSE_MS = 60_000;

/** `fault` says why `plan` may be out of date. */
export type LivePlan = { plan: PlanView; words: CardWords; fault: string | null };

function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Each question is an audited call, so a chat that nobody looks at asks none. */
async function untilVisible(): Promise<void> {
  while (document.hidden)
    await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
}

async function follow(
  host: App,
  id: string,
  signal: AbortSignal,
  show: (part: Partial<LivePlan>) => void,
): Promise<void> {
  // The first question does not wait: a chat that is opened again brings the answer of long ago.
  let [waitMs, failures, wordsAreFor] = [0, 0, ""];
  while (!signal.aborted) {
    const round = pause(SHORTEST_ROUND_MS);
    try {
      const plan = await readPlan(host, id, waitMs);
      const steps = JSON.stringify(plan.steps);
      const words = steps === wordsAreFor ? null : await readWords(host, plan);
      if (words) wordsAreFor = steps;
      show({ plan, fault: null, ...(words && { words }) });
      if (plan.ended_at !== null) return;
      [waitMs, failures] = [plan.approval === "awaiting" ? WAIT_MS.inReview : WAIT_MS.running, 0];
    } catch (error) {
      show({ fault: error instanceof Error ? error.message : String(error) });
      if (error instanceof Refused && error.isFinal) return;
      waitMs = 0;
      await pause(Math.min(SHORTEST_ROUND_MS * 2 ** failures++, LONGEST_PAUSE_MS));
    }
    await round;
    await untilVisible();
  }
}

/** Follows a Plan to its end, with the agent's own `plan_status`. */
export function useLivePlan(host: App, proposed: PlanView): LivePlan {
  const [live, setLive] = useState<LivePlan>({ plan: proposed, words: NO_WORDS, fault: null });
  useEffect(() => {
    const closing = new AbortController();
    void follow(host, proposed.id, closing.signal, (part) => setLive((last) => ({ ...last, ...part })));
    return () => closing.abort();
  }, [host, proposed.id]);
  return live;
}
