import type { Server, Tool } from "@/lib/contract/schema/mcp";
import { quote } from "@/lib/platform/choices";
import { Problem } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { offeredTo } from "@/lib/platform/stdio-servers";
import { stdioNameOf } from "@/lib/upstream/address";
import type { Credential } from "@/lib/upstream/credential";
import { redactorOf } from "@/lib/upstream/redact";
import type { Endpoint, Exchange, Upstream } from "@/lib/upstream/upstream";
import type { Dialer } from "./channel";
import { httpDialer } from "./http-channel";
import { problemOfDenial } from "./problem";
import { type Reply, Session } from "./session";
import { stdioDialer } from "./stdio-channel";

export type ToolsListener = (endpoint: Endpoint, tools: readonly Tool[]) => void;

interface Kept {
  readonly session: Session;
  /** The tenant whose processes it counts among. Null over HTTP. */
  readonly processOf: string | null;
  /** How many requests are using it. */
  users: number;
  idle?: NodeJS.Timeout;
}

/** This instance's sessions with MCP servers: one for each Connection, and for each person that its headers name. */
export class Sessions {
  readonly #platform: Platform;
  readonly #upstream: Upstream;
  /** The one that was used longest ago comes first. */
  readonly #kept = new Map<string, Kept>();
  readonly #open = new Set<Session>();
  readonly #listeners: ToolsListener[] = [];

  constructor(platform: Platform, upstream: Upstream) {
    this.#platform = platform;
    this.#upstream = upstream;
  }

  onToolsRead(listener: ToolsListener): void {
    this.#listeners.push(listener);
  }

  /** The names of the stdio servers that the operator lets a tenant use. */
  async stdioServersFor(tenantId: string): Promise<string[]> {
    const { config, database } = this.#platform;
    if (config.stdioServers.size === 0) return [];
    const { slug } = await database.unsafe.tenant.findUniqueOrThrow({ where: { id: tenantId } });
    return offeredTo(config.stdioServers, slug);
  }

  async readServer(endpoint: Endpoint): Promise<Server> {
    const reply = await this.#upstream.readBy(endpoint, (timeoutMs) =>
      this.use(endpoint, (session) => this.listTools(session, endpoint, timeoutMs)),
    );
    if (reply.kind !== "result") throw problemOfDenial(reply);
    return reply.value;
  }

  async listTools(session: Session, endpoint: Endpoint, timeoutMs: number): Promise<Exchange<Reply<Server>>> {
    const exchange = await session.listTools(endpoint, timeoutMs);
    if (exchange.kind === "answered" && exchange.answer.kind === "result")
      for (const listener of this.#listeners) listener(endpoint, exchange.answer.value.tools);
    return exchange;
  }

  /** Lends the Endpoint's session, which stays open until `task` has ended. */
  async use<Result>(endpoint: Endpoint, task: (session: Session) => Promise<Result>): Promise<Result> {
    const key = JSON.stringify([endpoint.id, endpoint.baseUrl, endpoint.headers]);
    const credential = await this.#upstream.credentialFor(endpoint);
    const usable = (): Kept | undefined => {
      const kept = this.#kept.get(key);
      return kept && !kept.session.isSpent && isSame(kept.session.credential, credential) ? kept : undefined;
    };
    let kept = usable();
    if (!kept) {
      const dialer = await this.#dialerFor(endpoint, credential);
      kept = usable() ?? this.#replace(key, endpoint, new Session(dialer, credential, this.#platform.config.limits));
    }
    this.#kept.delete(key);
    this.#kept.set(key, kept);
    clearTimeout(kept.idle);
    kept.users++;
    try {
      return await task(kept.session);
    } finally {
      kept.users--;
      this.#release(key, kept);
    }
  }

  async close(): Promise<void> {
    for (const { idle } of this.#kept.values()) clearTimeout(idle);
    this.#kept.clear();
    await Promise.all([...this.#open].map((session) => session.close()));
  }

  #replace(key: string, { baseUrl, tenantId }: Endpoint, session: Session): Kept {
    const old = this.#kept.get(key);
    if (old) this.#drop(key, old);
    const processOf = stdioNameOf(baseUrl) === null ? null : tenantId;
    if (processOf !== null) this.#makeRoom(processOf);
    this.#open.add(session);
    return { session, processOf, users: 0 };
  }

  #makeRoom(tenantId: string): void {
    const most = this.#platform.config.limits.tenant_processes;
    const running = [...this.#kept].filter(([, { processOf }]) => processOf === tenantId);
    if (running.length < most) return;
    const idle = running.find(([, { users }]) => users === 0);
    if (!idle) {
      const fault = `This tenant already has ${most} stdio servers at work, which is the limit.`;
      throw new Problem("rate_limited", `${fault} Try again in a moment.`, { retryAfterSeconds: 1 });
    }
    this.#drop(...idle);
  }

  #release(key: string, kept: Kept): void {
    if (kept.users > 0) return;
    const idleMs = this.#platform.config.limits.server_idle_seconds * 1000;
    if (kept.session.isSpent || this.#kept.get(key) !== kept) this.#drop(key, kept);
    else kept.idle = setTimeout(() => this.#drop(key, kept), idleMs).unref();
  }

  /** It takes no more requests, and closes once those in flight have ended. */
  #drop(key: string, kept: Kept): void {
    if (this.#kept.get(key) === kept) this.#kept.delete(key);
    clearTimeout(kept.idle);
    if (kept.users === 0) void kept.session.close().then(() => this.#open.delete(kept.session));
  }

  async #dialerFor(endpoint: Endpoint, credential: Credential): Promise<Dialer> {
    const { config, log } = this.#platform;
    const { limits } = config;
    const { baseUrl: url, headers, tenantId, name: connection } = endpoint;
    const name = stdioNameOf(url);
    if (name === null) {
      return httpDialer({
        url,
        headers,
        credential,
        limits,
        send: (request) => this.#upstream.send(endpoint, request),
      });
    }
    const server = (await this.stdioServersFor(tenantId)).includes(name) && config.stdioServers.get(name);
    if (!server) {
      const fault = `Connection "${connection}" names the stdio server ${quote(name)}, which this tenant cannot use.`;
      throw new Problem("unavailable", `${fault} The operator must list it for the tenant in COUNTERSIGN_MCP_SERVERS.`);
    }
    const died = (how: string, stderr: string): void =>
      log.warn(
        { server: name, connection, how, stderr: redactorOf(credential).text(stderr) },
        "A stdio server stopped",
      );
    return stdioDialer({ server, secret: credential.bare, limits, died });
  }
}

function isSame(a: Credential, b: Credential): boolean {
  return (
    a === b ||
    (!a.answered && !b.answered && JSON.stringify([a.headers, a.query]) === JSON.stringify([b.headers, b.query]))
  );
}
