import { type CallToolResult, createMcpHandler, Server } from "@modelcontextprotocol/server";
import type { AgentContext } from "@/lib/calls/context";
import type { HttpReply, HttpRequest } from "@/lib/http/message";
import { asProblem } from "@/lib/platform/database/failures";
import { Problem } from "@/lib/platform/errors";
import { type Json, stringifyForClient } from "@/lib/platform/json";
import { VERSION } from "@/lib/platform/package-root";
import { callTool, TOOLS } from "./call-tool";

const INSTRUCTIONS =
  "These tools reach the company's business Apps. Find a Resource with data_catalog, learn it with data_describe, and read it with data_query and data_detail. A write only makes a Plan, which a person must approve: give the user its review_url, and never say that something was changed until plan_status shows it.";

const MOST_ISSUES = 100;

const LISTED = TOOLS.map(({ name, title, description, inputSchema, readOnly }) => ({
  name,
  title,
  description,
  inputSchema: inputSchema as { type: "object" },
  // A proposal destroys nothing: only an approval can.
  annotations: { readOnlyHint: readOnly, destructiveHint: false },
}));

type Session = { context: AgentContext; runId: string | undefined };

function resultOf(text: string, isError = false): CallToolResult {
  return { content: [{ type: "text", text }], structuredContent: JSON.parse(text), isError };
}

async function answer({ context, runId }: Session, name: string, args: Json): Promise<CallToolResult> {
  const resultBytes = context.config.limits.mcp_result_bytes;
  try {
    const result = await callTool(context, name, args, { runId, resultBytes });
    const text = stringifyForClient(result);
    // A Plan has been stored by now, so its agent must learn of it whatever its size.
    if ("plan" in result || Buffer.byteLength(text) <= resultBytes) return resultOf(text);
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
    return resultOf(JSON.stringify({ error: shown }), true);
  }
}

/** The low-level server, because the high-level one would refuse arguments before `loosen` could read them. */
function serverFor(session: Session): Server {
  const server = new Server(
    { name: "countersign", version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler("tools/list", () => ({ tools: LISTED }));
  server.setRequestHandler("tools/call", ({ params }) =>
    answer(session, params.name, (params.arguments ?? {}) as Json),
  );
  return server;
}

const handler = createMcpHandler(({ authInfo }) => serverFor(authInfo?.extra as Session));

/** Serves one message of any MCP revision. No state is kept between messages, so any instance can take the next. */
export async function serveMcp(session: Session, request: HttpRequest, message: Json): Promise<HttpReply> {
  const headers = Object.entries(request.headers).map(([name, value]): [string, string] => [name, String(value)]);
  const response = await handler.fetch(
    new Request(`${session.context.config.publicUrl}/api/mcp`, { method: "POST", headers }),
    {
      parsedBody: message,
      authInfo: { token: "", clientId: session.context.tokenId, scopes: [], extra: session },
    },
  );
  return {
    status: response.status,
    headers: Object.fromEntries(response.headers),
    body: response.body as HttpReply["body"],
  };
}
