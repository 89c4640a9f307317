import type { Call, Outcome, SendResult } from "@/lib/connectors/connector";
import { isThrottled, secondsToWait } from "@/lib/connectors/http/problem";
import { declaredVerdict, usualVerdict } from "@/lib/connectors/shared/verdict";
import { recordId } from "@/lib/contract/records/target";
import { Problem } from "@/lib/platform/errors";
import type { Exchange } from "@/lib/upstream/upstream";
import { problemOfDenial, sentence } from "./problem";
import {
  type Answer,
  answerOf,
  errorAnswer,
  shownResult,
  type Verdict,
  verdictOf,
  wordsOf,
  writtenRecord,
} from "./result";
import type { Denial, Reply, ToolResult } from "./session";

const BY_VERDICT: Record<Verdict, Outcome> = {
  throttled: "throttled",
  conflict: "conflict",
  absent: "refused",
  failure: "refused",
};

/** The errors that come before a tool runs: a bad message, no such method, bad parameters, headers that differ. */
const BEFORE_RUNNING = [-32700, -32600, -32601, -32602, -32020];

/** What became of a write. */
export function outcomeOf(call: Call, exchange: Exchange<Reply<ToolResult>>): SendResult {
  if (exchange.kind !== "answered") return { outcome: exchange.kind, error: exchange.problem.summary };
  const reply = exchange.answer;
  if (reply.kind !== "result") return { ...afterDenial(call, reply), error: problemOfDenial(reply).summary };
  try {
    return afterResult(call, answerOf(reply.value, call.operation.http));
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return { outcome: "ambiguous", error: error.summary };
  }
}

function afterDenial({ operation }: Call, denial: Denial): SendResult {
  switch (denial.kind) {
    case "input_required":
      // The tool has begun to run, and may have written before it asked.
      return { outcome: "ambiguous" };
    case "error": {
      const verdict = verdictOf(operation.http, errorAnswer(denial.words));
      // Servers also say "bad parameters" of a result that does not fit the tool's output schema.
      const hasNotRun = BEFORE_RUNNING.includes(denial.code) && !/output|structured/i.test(denial.words);
      return { status: denial.code, outcome: verdict ? BY_VERDICT[verdict] : hasNotRun ? "refused" : "ambiguous" };
    }
    case "rejection": {
      const { answer } = denial;
      const { status } = answer;
      const isInDoubt = status >= 500 || status === 302 || status === 303;
      const outcome = isThrottled(answer) ? "throttled" : isInDoubt ? "ambiguous" : "refused";
      return { status, outcome, retryAfterSeconds: secondsToWait(answer) };
    }
  }
}

/** Some servers report a failure as an ordinary result. It takes the Contract to make a refusal of that. */
export function readsLikeError({ resource, operation }: Call, answer: Answer, hasRecord: boolean): boolean {
  if (declaredVerdict(operation, answer.json) === true) return false;
  if (typeof answer.json === "string") return /^\W*(error|failed)\b/i.test(answer.json);
  return usualVerdict(resource, answer.json, hasRecord)?.isYes === false;
}

function afterResult(call: Call, answer: Answer): SendResult {
  const { resource, operation } = call;
  const said = (outcome: Outcome, lead: string): SendResult => ({
    outcome,
    error: {
      code: outcome === "ambiguous" ? "app_error" : "app_rejected",
      detail: sentence(lead, wordsOf(resource, operation.http, answer)),
    },
  });
  const verdict = verdictOf(operation.http, answer);
  if (verdict) return said(BY_VERDICT[verdict], "The App said no");
  // A tool says this of bad input, and also when it fails halfway.
  if (answer.isError) return said("ambiguous", "The tool reported an error");
  const record = writtenRecord(resource, operation, answer);
  if (readsLikeError(call, answer, record !== null)) return said("ambiguous", "The tool's result reads like an error");
  const id = (record && recordId(resource, record)) ?? undefined;
  return { outcome: "accepted", result: shownResult(resource, operation, answer), recordId: id };
}
