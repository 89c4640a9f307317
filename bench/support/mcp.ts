import type { Api } from "./api";
import type { Reader } from "./load";

/** The newest revision that the peer speaks, and the newest of all. */
export const HANDSHAKE_REVISION = "2025-11-25";
export const STATELESS_REVISION = "2026-07-28";

export const MCP_ACCEPT = { accept: "application/json, text/event-stream" };

export type McpAnswer = { id: number; result?: { isError?: boolean; content: { text: string }[] } };

/** The peer needs ids that are unique across its sessions. */
let lastId = 0;

export function toolCall(params: object): { jsonrpc: string; id: number; method: string; params: object } {
  return { jsonrpc: "2.0", id: ++lastId, method: "tools/call", params };
}

export function resultIn<Result>(answer: McpAnswer, id: number): Result {
  const text = answer.result?.content[0]?.text;
  if (answer.id !== id || answer.result?.isError || !text) throw new Error(`A call failed: ${JSON.stringify(answer)}`);
  return JSON.parse(text);
}

const ENVELOPE = {
  "io.modelcontextprotocol/protocolVersion": STATELESS_REVISION,
  "io.modelcontextprotocol/clientInfo": { name: "bench", version: "1" },
  "io.modelcontextprotocol/clientCapabilities": {},
};

export function statelessCall(method: string): object {
  return { ...toolCall({ _meta: ENVELOPE }), method };
}

export async function callTool<Result>(server: Api, revision: string, name: string, args: object): Promise<Result> {
  const isStateless = revision === STATELESS_REVISION;
  const named = isStateless && { "mcp-method": "tools/call", "mcp-name": name };
  const headers = { ...MCP_ACCEPT, "mcp-protocol-version": revision, ...named };
  const call = toolCall({ name, arguments: args, _meta: isStateless ? ENVELOPE : undefined });
  return resultIn<Result>(await server.send("POST", "/mcp", call, headers), call.id);
}

export function mcpReader(agent: Api, revision: string): Reader {
  return async (id) => {
    const args = { resource: "things.thing", id: String(id) };
    return (await callTool<{ record: unknown }>(agent, revision, "data_detail", args)).record;
  };
}
