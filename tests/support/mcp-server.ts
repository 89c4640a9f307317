import { randomUUID } from "node:crypto";
import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { parseJson, stringifyJson } from "@/lib/platform/json";
import { listen } from "./listen";

export interface Message {
  id?: string | number;
  method?: string;
  params?;
  headers: IncomingHttpHeaders;
  url: string;
}

/** What a tool or an interception can do other than give a result. */
export interface Wire {
  response: ServerResponse;
  /** Sends one event, and keeps the stream open. */
  event(message: object, eventId?: string): void;
  error(code: number, message: string): void;
}

export interface StandInTool {
  name: string;
  description?: string;
  inputSchema: object;
  outputSchema?: object;
  annotations?: object;
  /** Gives the result, unless it has answered by `wire`. */
  run?(input, wire: Wire): unknown;
}

export const textResult = (...values: unknown[]) => ({
  content: values.map((value) => ({ type: "text", text: typeof value === "string" ? value : stringifyJson(value) })),
});
export const errorResult = (words: unknown) => ({ ...textResult(words), isError: true });

/** The tools as a Contract pins them. */
export const pinsOf = (tools: StandInTool[]) =>
  tools.map(({ name, description, inputSchema, annotations }) => ({
    name,
    description,
    input_schema: inputSchema,
    hints: annotations,
  }));

/**
 * An MCP server over Streamable HTTP that logs what it is sent, and can break any rule. In the generation of 2025 it
 * has sessions and answers in events, and in that of 2026 it has none and answers in JSON.
 */
export async function startMcpServer(tools: StandInTool[], { generation = 2026, name = "Stand-in" } = {}) {
  const serverInfo = { name, version: "1" };
  const capabilities = { tools: {} };
  const server = {
    url: "",
    /** Change them to change what the server lists. */
    tools,
    messages: [] as Message[],
    sessions: new Set<string>(),
    /** The arguments of each call of a tool. */
    calls: (tool: string) =>
      server.messages.flatMap(({ method, params }) =>
        method === "tools/call" && params.name === tool ? [params.arguments] : [],
      ),
    /** Hears each message first. What it gives is the result, and if it answers by `wire` that is all. */
    intercept: null as ((message: Message, wire: Wire) => unknown) | null,
    close: () => {},
  };

  function serve({ method, params, headers }: Message, wire: Wire) {
    const { response } = wire;
    if (generation === 2026 && method === "server/discover")
      return {
        supportedVersions: ["2026-07-28"],
        capabilities,
        _meta: { "io.modelcontextprotocol/serverInfo": serverInfo },
      };
    if (generation === 2025 && method === "initialize") {
      const session = randomUUID();
      server.sessions.add(session);
      response.setHeader("mcp-session-id", session);
      return { protocolVersion: "2025-11-25", capabilities, serverInfo };
    }
    const session = headers["mcp-session-id"] as string;
    if (generation === 2025 && !server.sessions.has(session)) return void response.writeHead(session ? 404 : 400).end();
    if (method === "tools/list") return { tools: server.tools.map(({ run: _, ...tool }) => tool) };
    const tool = method === "tools/call" && server.tools.find((each) => each.name === params.name);
    return tool
      ? (tool.run?.(params.arguments, wire) ?? (response.headersSent ? undefined : textResult()))
      : wire.error(-32601, "Unknown");
  }

  const { url, close } = await listen(async (request, response) => {
    const body = parseJson((await text(request).catch(() => "")) || "{}") as object;
    const message: Message = { ...body, headers: request.headers, url: request.url ?? "" };
    server.messages.push(message);
    const event = (sent: object, eventId?: string) => {
      if (!response.headersSent) response.writeHead(200, { "content-type": "text/event-stream" });
      response.write(`${eventId ? `id: ${eventId}\n` : ""}data: ${stringifyJson({ jsonrpc: "2.0", ...sent })}\n\n`);
    };
    const answer = (outcome: object) => {
      const sent = { jsonrpc: "2.0", id: message.id, ...outcome };
      if (generation === 2025 || response.headersSent) event(sent);
      else response.writeHead(200, { "content-type": "application/json" }).write(stringifyJson(sent));
      response.end();
    };
    const wire: Wire = { response, event, error: (code, words) => answer({ error: { code, message: words } }) };
    let result = await server.intercept?.(message, wire);
    if (!result && !response.headersSent && !response.destroyed) {
      if (message.id === undefined || !message.method) return void response.writeHead(202).end();
      result = await serve(message, wire);
    }
    const envelope = generation === 2026 && { resultType: "complete", ttlMs: 0, cacheScope: "private" };
    if (result && !response.writableEnded) answer({ result: { ...envelope, ...(result as object) } });
  });
  return Object.assign(server, { url: `${url}/mcp/`, close });
}

export type McpServer = Awaited<ReturnType<typeof startMcpServer>>;
