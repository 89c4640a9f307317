import type { App, Protocol } from "@/lib/contract/catalog";
import type { Server } from "@/lib/contract/schema/mcp";
import { type Issue, Problem } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { stdioNameOf } from "@/lib/upstream/address";
import type { Endpoint, Upstream } from "@/lib/upstream/upstream";
import type { Connector, Payload, RawRequest } from "./connector";
import { describeRequest, HttpConnector } from "./http/connector";
import { describeCall, McpConnector } from "./mcp/connector";
import { PinnedServer } from "./mcp/pinned-server";
import { Sessions, type ToolsListener } from "./mcp/sessions";

/** The first stored format knew only HTTP. */
export { classifyFirstFormatRefusal } from "./http/outcome";
export { type Applicant, type ClientMetadata, discoverOAuth } from "./mcp/discover-oauth";
export { readServerAt } from "./mcp/read-server";

/** Needs no Connection, since a Plan outlives its own. */
export function describePayload(protocol: Protocol, payload: Payload): RawRequest {
  return protocol === "mcp" ? describeCall(payload) : describeRequest(payload);
}

/** What an App of this protocol cannot use among a Connection's settings. */
export function addressIssue(protocol: Protocol, baseUrl: string, headers: object): Issue | null {
  const isStdio = stdioNameOf(baseUrl) !== null;
  if (protocol === "http" && isStdio)
    return {
      path: "/base_url",
      message: "Must be an address such as https://app.example.com/api. Only an MCP server can be stdio:NAME.",
    };
  if (protocol === "http" && baseUrl.includes("?") && new URL(baseUrl).search)
    return { path: "/base_url", message: 'Must have no user, query or fragment. A credential goes under "secret".' };
  if (isStdio && Object.keys(headers).length > 0)
    return {
      path: "/headers",
      message: "A stdio server takes no headers. Give each person a Connection with a secret of their own.",
    };
  return null;
}

/** Opens the connector that an App's protocol names, and keeps what outlives one call. */
export class Connectors {
  readonly #platform: Platform;
  readonly #upstream: Upstream;
  readonly #sessions: Sessions;

  constructor(platform: Platform, upstream: Upstream) {
    this.#platform = platform;
    this.#upstream = upstream;
    this.#sessions = new Sessions(platform, upstream);
  }

  open(endpoint: Endpoint, app: App): Connector {
    // A new revision of an App can have another protocol than its Connections were made for.
    const issue = addressIssue(app.protocol, endpoint.baseUrl, endpoint.headers);
    if (issue)
      throw new Problem(
        "unavailable",
        `An owner must correct ${issue.path.slice(1)} of Connection "${endpoint.name}". ${issue.message}`,
      );
    if (app.protocol === "http") return new HttpConnector(this.#upstream, endpoint, app);
    return new McpConnector(
      new PinnedServer(this.#sessions, this.#upstream, endpoint, this.#platform.config.limits),
      app,
    );
  }

  /** Asks an MCP server afresh for its name and tools. */
  readServer(endpoint: Endpoint): Promise<Server> {
    return this.#sessions.readServer(endpoint);
  }

  /** `listener` hears each time that an MCP server has listed its tools. It must not throw. */
  onToolsRead(listener: ToolsListener): void {
    this.#sessions.onToolsRead(listener);
  }

  /** The names of the stdio servers that the operator lets a tenant use. */
  stdioServersFor(tenantId: string): Promise<string[]> {
    return this.#sessions.stdioServersFor(tenantId);
  }

  /** Ends the sessions with MCP servers, and their processes. */
  close(): Promise<void> {
    return this.#sessions.close();
  }
}
