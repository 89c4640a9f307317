import { createMcpHandler, type Server } from "@modelcontextprotocol/server";
import type { HttpReply, HttpRequest } from "@/lib/http/message";
import { isObject, type Json } from "@/lib/platform/json";
import { TOOLS } from "./call-tool";
import { CARD_META, readCardResource } from "./mcp-card";
import { plainCallIn, plainReply, takesJson } from "./mcp-plain-call";
import { newMcpServer } from "./mcp-server";
import { answerToolCall, type Session } from "./mcp-tools";

const INSTRUCTIONS =
  "These tools reach the company's business Apps. Find a Resource with data_catalog, learn it with data_describe, read it with data_query and data_detail, and count it with data_aggregate. A write only makes a Plan, which a person must approve: give the user its review_url, and never say that something was changed until plan_status shows it.";

/** The SDK refuses a larger one. */
const MOST_IN_BATCH = 100;

const LISTED = TOOLS.map(({ name, title, description, inputSchema, readOnly, proposes }) => ({
  name,
  title,
  description,
  inputSchema: inputSchema as { type: "object" },
  // A proposal destroys nothing: only an approval can.
  annotations: { readOnlyHint: readOnly, destructiveHint: false },
  ...(proposes && { _meta: CARD_META }),
}));

/** The low-level server, because the high-level one would refuse arguments before `loosen` could read them. */
function serverFor(session: Session): Server {
  const server = newMcpServer(INSTRUCTIONS);
  server.setRequestHandler("tools/list", () => ({ tools: LISTED }));
  server.setRequestHandler("tools/call", async ({ params }) => {
    const { text, isError } = await answerToolCall(session, params);
    return { content: [{ type: "text", text }], structuredContent: JSON.parse(text), isError };
  });
  server.setRequestHandler("resources/read", ({ params }) => readCardResource(session.context, params.uri));
  return server;
}

const handler = createMcpHandler(({ authInfo }) => serverFor(authInfo?.extra as Session));

const STREAM = "text/event-stream";
/** Their answers never end, so they cannot be given as JSON. */
const ENDLESS: readonly unknown[] = ["subscriptions/listen", "events/stream"];

/** The answers in a stream that has ended, as one JSON body. */
async function asJson(response: Response, isBatch: boolean): Promise<HttpReply> {
  const answers = [...(await response.text()).matchAll(/^data: ([^\n]+)/gm)].map(([, data]) => data);
  const body = isBatch ? `[${answers.join()}]` : (answers.at(-1) ?? "");
  return { status: response.status, headers: { "content-type": "application/json" }, body };
}

export async function serveThroughSdk(session: Session, request: HttpRequest, message: Json): Promise<HttpReply> {
  const { accept } = request.headers;
  const isJsonOnly = !accept?.includes(STREAM);
  const isServed = takesJson(accept) && !(isObject(message) && ENDLESS.includes(message.method));
  const given = { ...request.headers, ...(isServed && { accept: `application/json, ${STREAM}` }) };
  const headers = Object.entries(given).map(([name, value]): [string, string] => [name, String(value)]);
  const response = await handler.fetch(
    new Request(`${session.context.config.publicUrl}/api/mcp`, { method: "POST", headers }),
    {
      parsedBody: message,
      authInfo: { token: "", clientId: session.context.tokenId, scopes: [], extra: session },
    },
  );
  if (isServed && isJsonOnly && response.headers.get("content-type")?.startsWith(STREAM))
    return asJson(response, Array.isArray(message));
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
