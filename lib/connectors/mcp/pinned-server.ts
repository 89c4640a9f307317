import { compareTool } from "@/lib/contract/pins";
import type { PinnedTool, Server } from "@/lib/contract/schema/mcp";
import { Problem } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
import type { Limits } from "@/lib/platform/limits";
import { stdioNameOf } from "@/lib/upstream/address";
import { type Endpoint, type Exchange, refuseReservedNames, type Upstream } from "@/lib/upstream/upstream";
import { ToolPaused } from "./problem";
import type { Reply, Session, ToolResult } from "./session";
import type { Sessions } from "./sessions";

type Called = Exchange<Reply<ToolResult>>;

/** One Connection's server, of which only tools that are as pinned can be called. */
export class PinnedServer {
  readonly #sessions: Sessions;
  readonly #upstream: Upstream;
  readonly #endpoint: Endpoint;
  readonly #limits: Limits;
  #listing: Promise<Server> | null = null;

  constructor(sessions: Sessions, upstream: Upstream, endpoint: Endpoint, limits: Limits) {
    this.#sessions = sessions;
    this.#upstream = upstream;
    this.#endpoint = endpoint;
    this.#limits = limits;
  }

  /** The same for every Connection to this server. */
  get address(): string {
    const { baseUrl, tenantId } = this.#endpoint;
    return stdioNameOf(baseUrl) === null ? baseUrl.replace(/\/+$/, "") : `${tenantId} ${baseUrl}`;
  }

  /** Throws when there is no answer. */
  read(pin: PinnedTool, input: JsonObject): Promise<Reply<ToolResult>> {
    this.refuseReserved(input);
    const endpoint = this.#endpoint;
    return this.#upstream.readBy(endpoint, (timeoutMs) =>
      this.#sessions.use(endpoint, async (session) => {
        const deadline = performance.now() + timeoutMs;
        if (!this.#isKnownAsPinned(session, pin)) {
          const listed = await this.#sessions.listTools(session, endpoint, timeoutMs);
          if (listed.kind !== "answered") return listed;
          if (listed.answer.kind !== "result") return { ...listed, answer: listed.answer };
          requirePinned(pin, listed.answer.value.tools);
        }
        return session.callTool(
          endpoint,
          { write: false, timeoutMs: Math.max(1, deadline - performance.now()) },
          pin,
          input,
        );
      }),
    );
  }

  /** Compares the tool with its pin afresh. Calling the result sends, once. */
  async prepareWrite(pin: PinnedTool, input: JsonObject): Promise<() => Promise<Called>> {
    this.refuseReserved(input);
    const endpoint = this.#endpoint;
    requirePinned(pin, (await this.#sessions.readServer(endpoint)).tools);
    const compared = await this.#sessions.use(endpoint, async (session) => session);
    await this.#upstream.pace(endpoint);
    const notSent = (problem: Problem): Called => ({ kind: "not_sent", fault: "network", problem });
    return async () => {
      let hasLeft = false;
      try {
        return await this.#sessions.use(endpoint, async (session) => {
          // A server that has started again since may have other tools.
          if (session !== compared || !this.#isKnownAsPinned(session, pin, Number.POSITIVE_INFINITY))
            return notSent(new Problem("app_error", "The server changed or started again just before the call."));
          hasLeft = true;
          return session.callTool(endpoint, { write: true, timeoutMs: endpoint.timeoutMs }, pin, input);
        });
      } catch (error) {
        if (hasLeft || !(error instanceof Problem)) throw error;
        return notSent(error);
      }
    };
  }

  /** A server that cannot be asked now is no reason to refuse a proposal: it is asked again before the write. */
  async refuseIfPaused(pin: PinnedTool): Promise<void> {
    const endpoint = this.#endpoint;
    try {
      if (await this.#sessions.use(endpoint, async (session) => this.#isKnownAsPinned(session, pin))) return;
      this.#listing ??= this.#sessions.readServer(endpoint);
      requirePinned(pin, (await this.#listing).tools);
    } catch (error) {
      if (error instanceof ToolPaused || !(error instanceof Problem)) throw error;
    }
  }

  refuseReserved(input: JsonObject): void {
    refuseReservedNames(this.#endpoint, Object.keys(input));
  }

  #isKnownAsPinned({ listed }: Session, pin: PinnedTool, seconds = this.#limits.pin_seconds): boolean {
    return (
      !!listed &&
      performance.now() - listed.at < seconds * 1000 &&
      !compareTool(pin, listed.tools.get(pin.name))?.pauses
    );
  }
}

function requirePinned(pin: PinnedTool, tools: readonly PinnedTool[]): void {
  const change = compareTool(
    pin,
    tools.find(({ name }) => name === pin.name),
  );
  if (change?.pauses) throw new ToolPaused(change);
}
