import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import type { HttpReply, HttpRequest } from "@/lib/http/message";
import type { Json } from "@/lib/platform/json";
import { TOOLS } from "./call-tool";
import { plainCallIn, plainReply } from "./mcp-plain-call";
import { answerToolCall, SERVER_INFO, type Session } from "./mcp-tools";

const INSTRUCTIONS =
  "These tools reach the company's business Apps. Find a Resource with data_catalog, learn it with data_describe, and read it with data_query and data_detail. A write only makes a Plan, which a person must approve: give the user its review_url, and never say that something was changed until plan_status shows it.";

/** The SDK refuses a larger one. */
const MOST_IN_BATCH = 100;

const LISTED = TOOLS.map(({ name, title, description, inputSchema, readOnly }) => ({
  name,
  title,
  description,
  inputSchema: inputSchema as { type: "object" },
  // A proposal destroys nothing: only an approval can.
  annotations: { readOnlyHint: readOnly, destructiveHint: false },
}));

/** The low-level server, because the high-level one would refuse arguments before `loosen` could read them. */
function serverFor(session: Session): Server {
  const server = new Server(SERVER_INFO, { capabilities: { tools: {} }, instructions: INSTRUCTIONS });
  server.setRequestHandler("tools/list", () => ({ tools: LISTED }));
  server.setRequestHandler("tools/call", async ({ params }) => {
    const { text, isError } = await answerToolCall(session, params);
    return { content: [{ type: "text", text }], structuredContent: JSON.parse(text), isError };
  });
  return server;
}

const handler = createMcpHandler(({ authInfo }) => serverFor(authInfo?.extra as Session));

export async function serveThroughSdk(session: Session, request: HttpRequest, message: Json): Promise<HttpReply> {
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

/** Serves one message of any MCP revision. No state is kept between messages, so any instance can take the next. */
export async function serveMcp(session: Session, request: HttpRequest, message: Json): Promise<HttpReply> {
  const call = plainCallIn(request, message);
  if (call) return plainReply(call, await answerToolCall(session, call.params));
  // Each message of a batch counts as a request. The first has been counted.
  const { allowances, tokenId } = session.context;
  if (Array.isArray(message)) for (const _ of message.slice(1, MOST_IN_BATCH)) allowances.requests.take(tokenId);
  return serveThroughSdk(session, request, message);
}
