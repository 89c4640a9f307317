import type { AgentContext } from "@/lib/calls/context";
import { byteSize, roomFor } from "@/lib/calls/page-size";
import { asProblem } from "@/lib/platform/database/failures";
import type { ProblemBody } from "@/lib/platform/errors";
import { type Json, stringifyForClient } from "@/lib/platform/json";
import { callTool } from "./call-tool";

const MOST_ISSUES = 100;

export type Session = { context: AgentContext; runId: string | undefined };

export type ToolCall = { name: string; arguments?: object | undefined; _meta?: Record<string, unknown> | undefined };

/** `text` is JSON. A refusal is an answer too, so that the model reads it. */
export type ToolAnswer = { text: string; isError: boolean };

function within(bytes: number, body: ProblemBody): ProblemBody {
  const { issues = [], ...head } = body;
  const shown = issues.slice(0, MOST_ISSUES).filter(roomFor(bytes - byteSize(head)));
  if (shown.length === issues.length) return body;
  return { ...head, detail: `${head.detail} Only the first ${shown.length} are shown.`, issues: shown };
}

export async function answerToolCall({ context, runId }: Session, call: ToolCall): Promise<ToolAnswer> {
  const resultBytes = context.config.limits.mcp_result_bytes;
  const traceparent = typeof call._meta?.traceparent === "string" ? call._meta.traceparent : undefined;
  try {
    const result = await callTool(context, call.name, (call.arguments ?? {}) as Json, {
      runId,
      resultBytes,
      traceparent,
    });
    return { text: stringifyForClient(result), isError: false };
  } catch (error) {
    const { body, cause } = asProblem(error);
    if (cause) context.log.error({ request_id: context.actor.requestId, err: cause }, body.detail);
    return { text: JSON.stringify({ error: within(resultBytes, body) }), isError: true };
  }
}
