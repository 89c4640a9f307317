import { lookup, promises } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import { LRUCache } from "lru-cache";
import { Agent, type Dispatcher, Pool, ProxyAgent } from "undici";
import { ByteSink } from "@/lib/platform/byte-sink";
import { destinationOf, type ForwardProxies, proxyCodeOf, proxyFor } from "@/lib/platform/proxies";
import { type EgressRules, mayReach } from "./egress";
import { SMALL_ANSWER_BYTES } from "./large-answers";

export interface WireRequest {
  readonly origin: string;
  /** With its query string. It is sent as it stands. */
  readonly path: string;
  readonly method: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string | null;
  /** Whether it may change something at the other end. */
  readonly write: boolean;
  readonly timeoutMs: number;
  readonly maxBytes: number;
  /** Asked once, if the answer is not small, with the most bytes that it can have. The rest is read after that. */
  waitForRoom?(bytes: number): Promise<void>;
  /** Hears how the answer starts. If it gives a function, that takes the body as it comes, and the result has none. */
  stream?(head: Omit<WireAnswer, "body">): ((chunk: Buffer) => void) | null;
}

export type WireAnswer = { status: number; headers: Record<string, string>; body: Buffer };
export type WireFault = "blocked" | "timeout" | "too_large" | "network";

/** `left` is false only when no byte of the request can have been sent. */
export type WireResult =
  { ok: true; answer: WireAnswer } | { ok: false; left: boolean; fault: WireFault; code: string };

const BLOCKED = "EGRESS_BLOCKED";

function guardedLookup(rules: EgressRules, port: number): LookupFunction {
  return (host, options, done) => {
    lookup(host, { ...options, all: true }, (error, found) => {
      if (error) return done(error, []);
      const open = found.filter(({ address }) => mayReach(rules, { host, address, port }));
      done(open.length > 0 ? null : Object.assign(new Error("The address is blocked"), { code: BLOCKED }), open);
    });
  };
}

/** Names that only a private network has. */
const PRIVATE_NAME = /^[^.]*\.?$|\.(internal|local|localhost|localdomain|lan|corp|svc|arpa)\.?$/i;

/** The proxy chooses among a name's addresses, so all must be open. In some networks only the proxy can resolve one. */
async function mayReachByProxy(rules: EgressRules, origin: string): Promise<boolean> {
  const { host, port } = destinationOf(origin);
  const found = await promises.lookup(host, { all: true }).catch(() => null);
  if (!found) return rules.hosts.includes(host) || !PRIVATE_NAME.test(host);
  return found.every(({ address }) => mayReach(rules, { host, address, port }));
}

/** Sends one HTTP request once: no redirect is followed and nothing is repeated. */
export class Transport {
  /** By origin. A literal address is never looked up, so it is checked apart. */
  readonly #routes: LRUCache<string, { isBlockedLiteral: boolean; proxy: string | null }>;
  readonly #rules: EgressRules;
  readonly #reads: Agent;
  readonly #writes: Agent;

  constructor(rules: EgressRules, proxies: ForwardProxies) {
    this.#rules = rules;
    const agent = (pipelining: number): Agent =>
      new Agent({
        factory: (origin) => {
          const uri = proxyFor(proxies, origin);
          const pool = (to: string | URL, options: object): Pool => new Pool(to, { ...options, pipelining });
          // Proxies seldom allow a tunnel to any port but 443, so plain HTTP is not sent through one.
          if (uri) return new ProxyAgent({ uri, proxyTunnel: false, factory: pool });
          return pool(origin, {
            autoSelectFamily: true,
            connect: { lookup: guardedLookup(rules, destinationOf(origin).port) },
          });
        },
      });
    this.#routes = new LRUCache({
      max: 10_000,
      memoMethod(origin) {
        const { host, port } = destinationOf(origin);
        return {
          isBlockedLiteral: isIP(host) !== 0 && !mayReach(rules, { host, address: host, port }),
          proxy: proxyFor(proxies, origin),
        };
      },
    });
    this.#reads = agent(1);
    // A kept-alive socket that the App has just closed would make a write look ambiguous, so each gets a fresh one.
    this.#writes = agent(0);
  }

  async send(request: WireRequest): Promise<WireResult> {
    const { origin, path, method, body, write } = request;
    const headers = inUtf8(request.headers);
    const { isBlockedLiteral, proxy } = this.#routes.memo(origin);
    if (isBlockedLiteral || (proxy && !(await mayReachByProxy(this.#rules, origin))))
      return { ok: false, left: false, fault: "blocked", code: BLOCKED };
    return new Promise((resolve) => {
      const dispatcher = write ? this.#writes : this.#reads;
      dispatcher.dispatch(
        { origin, path, method, headers, body, idempotent: !write },
        collector(request, proxy !== null, resolve),
      );
    });
  }

  async close(): Promise<void> {
    await Promise.all([this.#reads.destroy(), this.#writes.destroy()]);
  }
}

const BEYOND_ASCII = /\P{ASCII}/u;

/** Each character of a header leaves as one byte, so a name such as "Müller" is spelt out in UTF-8 first. */
function inUtf8(headers: WireRequest["headers"]): WireRequest["headers"] {
  if (!Object.values(headers).some((value) => BEYOND_ASCII.test(value))) return headers;
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name, Buffer.from(value).toString("latin1")]),
  );
}

function collector(
  request: WireRequest,
  isProxied: boolean,
  resolve: (result: WireResult) => void,
): Dispatcher.DispatchHandler {
  const body = new ByteSink();
  let head: Omit<WireAnswer, "body"> = { status: 0, headers: {} };
  let started: Dispatcher.DispatchController | null = null;
  let over = false;
  let size = 0;
  let take = (chunk: Buffer): void => body.add(chunk);

  function finish(result: WireResult): void {
    over = true;
    clearTimeout(timer);
    resolve(result);
  }
  function fail(fault: WireFault, code: string): void {
    if (over) return;
    finish({ ok: false, left: started !== null, fault, code });
    started?.abort(new Error(fault));
  }
  const timer = setTimeout(() => fail("timeout", "ETIMEDOUT"), request.timeoutMs);

  return {
    onRequestStart(controller) {
      // The connection came after the time ran out. The caller has been told that nothing left, so nothing may.
      if (over) controller.abort(new Error("timeout"));
      else started = controller;
    },
    onResponseStart(_controller, status, headers) {
      head = { status, headers: {} };
      for (const [name, value = ""] of Object.entries(headers))
        head.headers[name] = Array.isArray(value) ? value.join(", ") : value;
      take = request.stream?.(head) ?? take;
    },
    onResponseData(controller, chunk) {
      const wasSmall = size <= SMALL_ANSWER_BYTES;
      size += chunk.length;
      if (size > request.maxBytes) return fail("too_large", "");
      take(chunk);
      if (!wasSmall || size <= SMALL_ANSWER_BYTES || !request.waitForRoom) return;
      const most = Math.min(Number(head.headers["content-length"]) || request.maxBytes, request.maxBytes);
      const room = request.waitForRoom(most);
      if (size === most) return;
      controller.pause();
      void room.then(() => over || controller.resume());
    },
    onResponseEnd() {
      finish({ ok: true, answer: { status: head.status, headers: head.headers, body: body.take() } });
    },
    onResponseError(_controller, error) {
      const { code = error.name } = error as NodeJS.ErrnoException;
      fail(code === BLOCKED ? "blocked" : "network", (isProxied && proxyCodeOf(error)) || code);
    },
  };
}
