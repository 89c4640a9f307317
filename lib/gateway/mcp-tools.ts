import type { AgentContext } from "@/lib/calls/context";
import { asProblem } from "@/lib/platform/database/failures";
import { Problem } from "@/lib/platform/errors";
import { type Json, stringifyForClient } from "@/lib/platform/json";
import { VERSION } from "@/lib/platform/package-root";
import { callTool } from "./call-tool";

export const SERVER_INFO = { name: "countersign", version: VERSION };

const MOST_ISSUES = 100;

export type Session = { context: AgentContext; runId: string | undefined };

export type ToolCall = { name: string; arguments?: object | undefined; _meta?: Record<string, unknown> | undefined };

/** `text` is JSON. A refusal is an answer too, so that the model reads it. */
export type ToolAnswer = { text: string; isError: boolean };

export async function answerToolCall({ context, runId }: Session, call: ToolCall): Promise<ToolAnswer> {
  const resultBytes = context.config.limits.mcp_result_bytes;
  const traceparent = typeof call._meta?.traceparent === "string" ? call._meta.traceparent : undefined;
  try {
    const result = await callTool(context, call.name, (call.arguments ?? {}) as Json, {
      runId,
      resultBytes,
      traceparent,
    });
    const text = stringifyForClient(result);
    // A Plan has been stored by now, so its agent must learn of it whatever its size.
    if ("plan" in result || Buffer.byteLength(text) <= resultBytes) return { text, isError: false };
    const cure = 'Ask for less: name the "fields" that you need, or send fewer items.';
    throw new Problem("too_large", `The result is over the limit of ${resultBytes} bytes. ${cure}`);
  } catch (error) {
    const { body, cause } = asProblem(error);
    if (cause) context.log.error({ request_id: context.actor.requestId, err: cause }, body.detail);
    const isCut = body.issues !== undefined && body.issues.length > MOST_ISSUES;
    const shown = isCut
      ? {
          ...body,
          detail: `${body.detail} Only the first ${MOST_ISSUES} are shown.`,
          issues: body.issues?.slice(0, MOST_ISSUES),
        }
      : body;
    return { text: JSON.stringify({ error: shown }), isError: true };
  }
}
