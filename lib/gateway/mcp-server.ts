import { Server } from "@modelcontextprotocol/server";
import { VERSION } from "@/lib/platform/package-root";

export const SERVER_INFO = { name: "countersign", version: VERSION };

/** How the gateway presents itself, directly and through the stdio bridge. The caller adds the tools and the card. */
export function newMcpServer(instructions: string | undefined): Server {
  const capabilities = { tools: {}, resources: {}, extensions: { "io.modelcontextprotocol/ui": {} } };
  const server = new Server(SERVER_INFO, { capabilities, instructions });
  // The card is for a host to draw. Were it listed, other clients would offer it to their models as something to read.
  server.setRequestHandler("resources/list", () => ({ resources: [] }));
  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: [] }));
  return server;
}
