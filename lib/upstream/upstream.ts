import { LRUCache } from "lru-cache";
import { Problem } from "@/lib/platform/errors";
import { Lanes } from "@/lib/platform/lanes";
import { VERSION } from "@/lib/platform/package-root";
import type { Platform } from "@/lib/platform/platform";
import { type Credential, credentialOf, NO_CREDENTIAL } from "./credential";
import { egressRules } from "./egress";
import { CROWDED, type Fault, faultOfBody, problemOfFault } from "./faults";
import { Grants } from "./grants";
import { LargeAnswers, type Room, SMALL_ANSWER_BYTES } from "./large-answers";
import type { AppAnswer, AppRequest } from "./messages";
import { sendObserved } from "./observe";
import { Pacer } from "./pacer";
import { readAnswer, type Unpacking } from "./read-answer";
import { redactorOf } from "./redact";
import { Refusals } from "./refusals";
import { openSecret } from "./sealed-secret";
import { Transport, type WireRequest, type WireResult } from "./transport";

/** A Connection as one caller reaches it. */
export interface Endpoint {
  readonly id: string;
  readonly tenantId: string;
  readonly name: string;
  readonly baseUrl: string;
  /** With their templates filled. */
  readonly headers: Readonly<Record<string, string>>;
  readonly reservedParams: readonly string[];
  readonly timeoutMs: number;
  readonly limits: { readonly reads?: number; readonly requests_per_second?: number };
  readonly sealedSecret: string | null;
  readonly isRefused?: boolean | undefined;
}

/** What became of one request. After `ambiguous`, the App may or may not have acted on it. */
export type Exchange<Answer = AppAnswer> =
  | { kind: "answered"; answer: Answer; mayChange?: boolean }
  | { kind: "not_sent" | "ambiguous"; fault: Fault; problem: Problem };

/** A parameter such as Gitea's `sudo` would change whom the App acts for. Servers read form bodies as queries too. */
export function refuseReservedParams(endpoint: Endpoint, request: AppRequest): void {
  if (endpoint.reservedParams.length === 0) return;
  const form = request.body?.contentType.includes("x-www-form-urlencoded") ? request.body.text : "";
  refuseReservedNames(
    endpoint,
    [...request.query, ...new URLSearchParams(form)].map(([name]) => name),
  );
}

export function refuseReservedNames(endpoint: Endpoint, names: readonly string[]): void {
  const sent = names.map((name) => name.toLowerCase());
  const reserved = endpoint.reservedParams.find((name) => sent.includes(name.toLowerCase()));
  if (reserved === undefined) return;
  throw new Problem("forbidden", `No call may send the parameter "${reserved}" to this Connection. Leave it out.`);
}

/** What a call needs of an Endpoint's address and secret. Working it out costs a third of a read. */
type Opened = { origin: string; basePath: string; credential: Credential | "oauth2" };

function pathOf(basePath: string, request: AppRequest, credential: Credential): string {
  // A next-page link repeats the credential's parameter, masked.
  const declared = request.query.filter(([name]) => !credential.query.some(([taken]) => taken === name));
  const query = new URLSearchParams([...declared, ...credential.query]).toString();
  return basePath + request.path + (query ? `?${query}` : "");
}

/** A kept-alive socket may have closed just as it was used, or a token or a session have ended before its time. */
function isWorthRepeating(read: Exchange<unknown>): boolean {
  if (read.kind === "answered") return read.mayChange === true;
  return read.kind === "ambiguous" && read.fault === "network";
}

/** The only way to an App. */
export class Upstream {
  readonly transport: Transport;
  readonly grants: Grants;
  readonly refusals: Refusals;
  readonly #platform: Platform;
  readonly #readLanes: Lanes;
  readonly #unpackLanes = new Lanes(2);
  readonly #large: LargeAnswers;
  readonly #pacer = new Pacer();
  readonly #opened = new LRUCache<string, Opened>({ max: 10_000 });

  constructor(platform: Platform) {
    this.#platform = platform;
    this.transport = new Transport(egressRules(platform.config), platform.config.forwardProxies);
    this.grants = new Grants(platform, this.transport);
    this.#large = new LargeAnswers(platform.config.limits.tenant_answer_bytes);
    this.refusals = new Refusals(platform);
    this.#readLanes = new Lanes(platform.config.limits.connection_reads);
  }

  /** Gives the answer whatever its status, and throws when there is none. */
  read(endpoint: Endpoint, request: AppRequest): Promise<AppAnswer> {
    return this.readBy(endpoint, async (timeoutMs) =>
      (await this.#prepare(endpoint, request, { write: false, headers: {}, timeoutMs }))(),
    );
  }

  /** Runs a read of any protocol within the Connection's limits. Waiting for a turn counts as time taken. */
  readBy<Answer>(endpoint: Endpoint, send: (timeoutMs: number) => Promise<Exchange<Answer>>): Promise<Answer> {
    // Under a rate, the reads ahead wait for the gateway and not for the App, so the queue gets more time.
    const queueMs = endpoint.limits.requests_per_second ? this.#platform.config.limits.answer_longest_ms : 0;
    let deadline = performance.now() + endpoint.timeoutMs + queueMs;
    const attempt = async (): Promise<Exchange<Answer>> => {
      if (endpoint.limits.requests_per_second) deadline += await this.pace(endpoint);
      const timeoutMs = Math.min(deadline - performance.now(), endpoint.timeoutMs);
      if (timeoutMs <= 0) throw this.#problemOf(endpoint, "timeout", "");
      return send(timeoutMs);
    };
    return this.#readLanes.run(
      endpoint.id,
      async () => {
        const first = await attempt();
        const exchange = isWorthRepeating(first) ? await attempt() : first;
        if (exchange.kind !== "answered") throw exchange.problem;
        return exchange.answer;
      },
      endpoint.limits.reads,
    );
  }

  /** Does all that can fail before sending, so that it can come before the mark. Calling the result sends, once. */
  async prepareWrite(
    endpoint: Endpoint,
    request: AppRequest,
    headers: Readonly<Record<string, string>>,
  ): Promise<() => Promise<Exchange>> {
    await this.pace(endpoint);
    return this.#prepare(endpoint, request, { write: true, headers, timeoutMs: endpoint.timeoutMs });
  }

  /** Sends a request of any protocol once. The answer to a write is evidence, so only that of a read is made to wait. */
  async send(endpoint: Endpoint, request: WireRequest): Promise<WireResult> {
    const result = await this.#sendWithRoom(endpoint, request);
    const noting = this.refusals.hear(endpoint, result);
    if (noting) await noting;
    return result;
  }

  async #sendWithRoom({ name, tenantId }: Endpoint, request: WireRequest): Promise<WireResult> {
    if (request.write) return sendObserved(this.#platform, this.transport, name, request);
    let room: Room | undefined;
    const waitForRoom = (bytes: number): Promise<void> => {
      room = this.#large.roomFor(tenantId, bytes);
      return room.granted;
    };
    const result = await sendObserved(this.#platform, this.transport, name, { ...request, waitForRoom });
    if (!room) return result;
    if (result.ok) await this.#large.turnOf(tenantId);
    room.leave();
    return !result.ok && result.fault === "timeout" && room.isLate ? { ...result, code: CROWDED } : result;
  }

  async credentialFor(endpoint: Endpoint): Promise<Credential> {
    const { credential } = this.#open(endpoint);
    return credential === "oauth2" ? this.grants.credentialFor(endpoint) : credential;
  }

  /** Waits for a request's turn. Gives the milliseconds that it waited, which are not the App's to answer for. */
  async pace(endpoint: Endpoint): Promise<number> {
    const { requests_per_second: rate } = endpoint.limits;
    const started = performance.now();
    if (rate) await this.#pacer.wait(endpoint, rate, this.#platform.config.limits.answer_longest_ms);
    return performance.now() - started;
  }

  async #prepare(
    endpoint: Endpoint,
    request: AppRequest,
    options: { write: boolean; headers: Readonly<Record<string, string>>; timeoutMs: number },
  ): Promise<() => Promise<Exchange>> {
    refuseReservedParams(endpoint, request);
    const { limits } = this.#platform.config;
    const { origin, basePath, credential: kept } = this.#open(endpoint);
    const credential = kept === "oauth2" ? await this.grants.credentialFor(endpoint) : kept;
    const headers = {
      accept: "application/json, application/vnd.api+json, */*;q=0.1",
      "user-agent": `Countersign/${VERSION}`,
      ...endpoint.headers,
      ...options.headers,
      ...(request.body && { "content-type": request.body.contentType }),
      ...credential.headers,
    };
    return async () => {
      const result = await this.send(endpoint, {
        write: options.write,
        timeoutMs: options.timeoutMs,
        origin,
        path: pathOf(basePath, request, credential),
        method: request.method,
        headers,
        body: request.body?.text ?? null,
        maxBytes: limits.answer_bytes,
      });
      const failed = (left: boolean, fault: Fault, code: string): Exchange => ({
        kind: left ? "ambiguous" : "not_sent",
        fault,
        problem: this.#problemOf(endpoint, fault, code),
      });
      if (!result.ok) return failed(result.left, result.fault, result.code);
      const mayChange = credential.answered?.(result.answer.status);
      return readAnswer(result.answer, redactorOf(credential), limits, this.#unpackingFor(endpoint)).then(
        (answer) => ({ kind: "answered", answer, mayChange }),
        (error) => failed(true, faultOfBody(error), "damaged answer"),
      );
    };
  }

  /** A few kilobytes can unpack to the limit, so a tenant's answers are unpacked two at a time. */
  #unpackingFor({ tenantId }: Endpoint): Unpacking {
    return (unpack) =>
      this.#unpackLanes.run(tenantId, async () => {
        const bytes = await unpack();
        if (bytes.length > SMALL_ANSWER_BYTES) await this.#large.turnOf(tenantId);
        return bytes;
      });
  }

  #open(endpoint: Endpoint): Opened {
    const { id, baseUrl, sealedSecret } = endpoint;
    const key = `${id} ${baseUrl} ${sealedSecret}`;
    const known = this.#opened.get(key);
    if (known) return known;
    const secret = sealedSecret === null ? null : openSecret(this.#platform.keyring, endpoint, sealedSecret);
    const credential = secret?.type === "oauth2" ? "oauth2" : secret ? credentialOf(secret) : NO_CREDENTIAL;
    const { origin, pathname } = new URL(baseUrl);
    const opened: Opened = { origin, basePath: pathname.replace(/\/+$/, ""), credential };
    this.#opened.set(key, opened);
    return opened;
  }

  #problemOf(endpoint: Endpoint, fault: Fault, code: string): Problem {
    return problemOfFault(this.#platform.config.limits, endpoint, fault, code);
  }
}
