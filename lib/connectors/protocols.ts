import type { App, Protocol } from "@/lib/contract/catalog";
import { Problem } from "@/lib/platform/errors";
import type { Endpoint, Upstream } from "@/lib/upstream/upstream";
import type { Connector, Payload, RawRequest } from "./connector";
import { describeRequest, HttpConnector } from "./http/connector";

/** The first stored format knew only HTTP. */
export { classifyFirstFormatRefusal } from "./http/outcome";

interface Implementation {
  open(upstream: Upstream, endpoint: Endpoint, app: App): Connector;
  /** Needs no Connection, since a Plan outlives its own. */
  describe(payload: Payload): RawRequest;
}

function notYet(): never {
  throw new Problem("unsupported_operation", "This version cannot call an MCP server.");
}

export const CONNECTORS: Readonly<Record<Protocol, Implementation>> = {
  http: { open: (upstream, endpoint, app) => new HttpConnector(upstream, endpoint, app), describe: describeRequest },
  mcp: { open: notYet, describe: notYet },
};
