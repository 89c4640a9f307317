import type { CallToolResult } from "@modelcontextprotocol/client";
import type { App } from "@modelcontextprotocol/ext-apps";
import type { CardWords } from "@/lib/plans/views/card-words";
import type { PlanView } from "@/lib/plans/views/schemas";
import type { ProblemBody } from "@/lib/platform/errors";

/** A chat is no place for more. The review page has them all. */
const STEPS_IN_A_CARD = 25;

type Failure = Pick<ProblemBody, "detail"> & { status?: number };
type Answer = { plan: PlanView } | { error: Failure };

export const NO_WORDS: CardWords = { operations: {}, names: {} };

export class Refused extends Error {
  /** Asking again would change nothing. */
  readonly isFinal: boolean;

  constructor({ detail, status = 500 }: Failure) {
    super(detail);
    this.isFinal = status < 500 && status !== 429;
  }
}

/** A host may put an error of its own in the gateway's place, as plain text. */
export function answerIn({ structuredContent, content }: Partial<CallToolResult>): Answer {
  const answer = Object(structuredContent);
  if (answer.plan || answer.error?.detail) return answer;
  return { error: { detail: content?.find((block) => block.type === "text")?.text ?? "The answer was empty." } };
}

async function askStatus(host: App, args: { plan_id: string; wait_ms?: number; cursor?: string }): Promise<PlanView> {
  const answer = answerIn(await host.callServerTool({ name: "plan_status", arguments: args }));
  if ("error" in answer) throw new Refused(answer.error);
  return answer.plan;
}

/** The Plan with the Steps that need attention, filled up with its first ones. It waits for the end, `waitMs` at most. */
export async function readPlan(host: App, id: string, waitMs: number): Promise<PlanView> {
  const plan = await askStatus(host, { plan_id: id, wait_ms: waitMs });
  const steps = new Map(plan.steps.map((step) => [step.index, step]));
  for (let cursor = plan.next_cursor; cursor && steps.size < STEPS_IN_A_CARD; ) {
    const page = await askStatus(host, { plan_id: id, cursor });
    for (const step of page.steps) if (steps.size < STEPS_IN_A_CARD) steps.set(step.index, step);
    cursor = page.next_cursor;
  }
  return { ...plan, steps: [...steps.values()].sort((a, b) => a.index - b.index) };
}

/** Null where the host reads no resource for a card. The card then shows keys and ids. */
export async function readWords(host: App, { id, steps }: PlanView): Promise<CardWords | null> {
  try {
    const uri = `countersign://plans/${id}/words?steps=${steps.map((step) => step.index).join()}`;
    const [content] = (await host.readServerResource({ uri })).contents;
    return content && "text" in content ? JSON.parse(content.text) : null;
  } catch {
    return null;
  }
}
