import type { Protocol } from "@/lib/contract/catalog";
import type { Endpoint, Upstream } from "@/lib/upstream/upstream";
import type { Connector, Payload, RawRequest } from "./connector";
import { describeRequest, HttpConnector } from "./http/connector";

/** Attempts of the first stored format kept only the status of a refusal, and were all HTTP. */
export { classifyRefusal as classifyFirstFormatRefusal } from "./http/outcome";

interface Implementation {
  open(upstream: Upstream, endpoint: Endpoint): Connector;
  /** Needs no Connection, since a Plan outlives its own. */
  describe(payload: Payload): RawRequest;
}

export const CONNECTORS: Readonly<Record<Protocol, Implementation>> = {
  http: { open: (upstream, endpoint) => new HttpConnector(upstream, endpoint), describe: describeRequest },
};
