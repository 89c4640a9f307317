import { type CallToolResult, Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { MCP_PATH } from "@/lib/access/access-token";
import { newMcpServer, SERVER_INFO } from "@/lib/gateway/mcp-server";
import { cureFor } from "@/lib/platform/certificates";
import type { ProblemBody } from "@/lib/platform/errors";
import { Refusal } from "./api-client";
import { CommandError, EXIT } from "./exit";

/** Longer than the gateway lets an App take, so that it is the gateway that says what timed out. */
const CALL_MS = 150_000;

/** Throws the gateway's own words, where the MCP client would give only a status. */
async function send(url: string | URL, request?: RequestInit): Promise<Response> {
  const response = await fetch(url, { ...request, redirect: "manual" }).catch((error) => {
    const cause = error.cause?.code ?? error.name;
    const cure = cureFor(String(cause), "Start the server, or correct --url.");
    throw new CommandError(`Cannot reach ${url} (${cause}). ${cure}`, EXIT.unreachable);
  });
  if (response.headers.get("content-type") === "application/problem+json") throw new Refusal(await response.json());
  return response;
}

/** The MCP client wraps what `send` throws. */
function reasonOf(error: unknown): CommandError | null {
  if (error instanceof CommandError) return error;
  return error instanceof Error ? reasonOf(error.cause ?? Reflect.get(error, "data")?.cause) : null;
}

/** Over HTTP a client would see this as a status. Here its model reads it, as it does any other error of a tool. */
function asResult(failure: unknown): CallToolResult {
  const reason = reasonOf(failure);
  if (!reason) throw failure;
  const error: ProblemBody =
    reason instanceof Refusal ? reason.problem : { status: 503, code: "service_unavailable", detail: reason.message };
  return { content: [{ type: "text", text: JSON.stringify({ error }) }], structuredContent: { error }, isError: true };
}

/** Serves the gateway's tools until standard input closes. The gateway keeps no session, so it may restart meanwhile. */
export async function bridgeStdio(url: string, token: string): Promise<void> {
  const gateway = new Client(SERVER_INFO, { versionNegotiation: { mode: "auto" } });
  const options = { fetch: send, requestInit: { headers: { authorization: `Bearer ${token}` } } };
  await gateway.connect(new StreamableHTTPClientTransport(new URL(MCP_PATH, url), options)).catch((error) => {
    const stranger = `${url} does not answer as Countersign does. Correct --url.`;
    throw reasonOf(error) ?? new CommandError(stranger, EXIT.unreachable);
  });
  serveStdio(() => {
    const server = newMcpServer(gateway.getInstructions());
    server.setRequestHandler("tools/list", async () => ({ tools: (await gateway.listTools()).tools }));
    server.setRequestHandler("tools/call", ({ params: { name, arguments: args } }, { mcpReq: { signal } }) =>
      gateway.callTool({ name, arguments: args }, { signal, timeout: CALL_MS }).catch(asResult),
    );
    server.setRequestHandler("resources/read", async ({ params: { uri } }) => ({
      contents: (await gateway.readResource({ uri })).contents,
    }));
    return server;
  });
}
