import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { request } from "undici";
import { Api } from "./api";
import type { Bench } from "./bench";
import type { Reader } from "./load";
import { HANDSHAKE_REVISION, MCP_ACCEPT, type McpAnswer, resultIn, toolCall } from "./mcp";
import { type Program, ROOT, startProgram, temporaryFolder } from "./program";

export const PEER = "@ivotoby/openapi-mcp-server@1.16.1";

const OPENAPI = {
  openapi: "3.0.3",
  info: { title: "Things", version: "1" },
  paths: {
    "/things/{id}": {
      get: {
        operationId: "thing",
        parameters: [{ name: "id", in: "path", required: true, schema: { type: "string" } }],
        responses: { 200: { description: "The thing" } },
      },
    },
  },
};

/** It is installed on first use, so that no other user of the project has to. */
export function startPeer(bench: Bench, appUrl: string): Promise<Program> {
  const folder = join(ROOT, ".tools/peer");
  const program = join(folder, "node_modules/@ivotoby/openapi-mcp-server/bin/mcp-server.js");
  if (!existsSync(program)) execFileSync("npm", ["install", "--prefix", folder, "--no-save", "--ignore-scripts", PEER]);
  const spec = join(temporaryFolder(bench), "openapi.json");
  writeFileSync(spec, JSON.stringify(OPENAPI));
  const flags = ["--transport", "http", "--host", "127.0.0.1", "--verbose", "false", "--disable-abbreviation"];
  const argsFor = (port: string): string[] => [
    program,
    ...flags,
    "--port",
    port,
    "--api-base-url",
    appUrl,
    "--openapi-spec",
    spec,
  ];
  return startProgram(bench, argsFor, { readyPath: "/health" });
}

/** The peer answers a call with 202, and sends its result on the session's stream. */
export async function peerReader(bench: Bench, { url }: Program): Promise<Reader> {
  const params = { protocolVersion: HANDSHAKE_REVISION, capabilities: {}, clientInfo: { name: "bench", version: "1" } };
  const greeting = await request(`${url}/mcp`, {
    method: "POST",
    headers: { ...MCP_ACCEPT, "content-type": "application/json" },
    body: JSON.stringify({ ...toolCall({}), method: "initialize", params }),
  });
  await greeting.body.dump();
  const headers = { ...MCP_ACCEPT, "mcp-session-id": String(greeting.headers["mcp-session-id"]) };
  const api = new Api(bench, url);
  await api.send("POST", "/mcp", { jsonrpc: "2.0", method: "notifications/initialized" }, headers);

  let deliver = (_: McpAnswer): void => {};
  // Its headers come only with the first result, and it breaks off when the peer is stopped.
  request(`${url}/mcp`, { headers, headersTimeout: 0, bodyTimeout: 0 }).then(
    ({ body }) =>
      createInterface(body)
        .on("line", (line) => line.startsWith("data: ") && deliver(JSON.parse(line.slice(6))))
        .on("error", () => {}),
    () => {},
  );
  return async (id) => {
    const call = toolCall({ name: "thing", arguments: { id: String(id) } });
    const answer = new Promise<McpAnswer>((resolve) => {
      deliver = resolve;
    });
    await api.send("POST", "/mcp", call, headers);
    return resultIn(await answer, call.id);
  };
}
