import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Client as FirstClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as FirstTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const ABOUT = { name: "tests", version: "1" };

type Credentials = { url: string; token?: string };

function address({ url, token }: Credentials) {
  return [new URL("/api/mcp", url), { requestInit: { headers: { authorization: `Bearer ${token}` } } }] as const;
}

/** The official client, on the newest revision of the protocol. */
export async function connectMcp(agent: Credentials) {
  const client = new Client(ABOUT, { versionNegotiation: { mode: "auto" } });
  await client.connect(new StreamableHTTPClientTransport(...address(agent)));
  return client;
}

/** The official 1.x client, which shakes hands as the 2025 revisions do. */
export async function connectOlderMcp(agent: Credentials) {
  const client = new FirstClient(ABOUT);
  await client.connect(new FirstTransport(...address(agent)));
  return client;
}
