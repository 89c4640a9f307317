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

export function mcpReader(agent: Api, revision: string): Reader {
  const isStateless = revision === STATELESS_REVISION;
  const named = isStateless && { "mcp-method": "tools/call", "mcp-name": "data_detail" };
  const headers = { ...MCP_ACCEPT, "mcp-protocol-version": revision, ...named };
  return async (id) => {
    const args = { resource: "things.thing", id: String(id) };
    const call = toolCall({ name: "data_detail", arguments: args, _meta: isStateless ? ENVELOPE : undefined });
    return resultIn<{ record: unknown }>(await agent.send("POST", "/mcp", call, headers), call.id).record;
  };
}
