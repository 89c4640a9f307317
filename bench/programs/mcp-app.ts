// The things as an MCP server of the official SDK, as an App's author would write it.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { thing } from "@/bench/support/things";

const inputSchema = z.object({ id: z.number() });

const handler = createMcpHandler(() => {
  const server = new McpServer({ name: "things", version: "1" });
  server.registerTool("get_thing", { inputSchema, annotations: { readOnlyHint: true } }, ({ id }) => ({
    content: [{ type: "text", text: JSON.stringify(thing(id)) }],
  }));
  return server;
});

createServer({ keepAliveTimeout: 600_000 }, async (request, response) => {
  if (request.method !== "POST") return void response.writeHead(request.url === "/mcp" ? 405 : 200).end();
  const headers = request.headers as Record<string, string>;
  const body = await text(request);
  const answer = await handler.fetch(new Request("http://127.0.0.1/mcp", { method: "POST", headers, body }));
  response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
}).listen(Number(process.argv[2]), "127.0.0.1");
