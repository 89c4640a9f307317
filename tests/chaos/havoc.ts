import { setTimeout as sleep } from "node:timers/promises";
import type { Instance } from "@/tests/ledger/instance";
import type { Postgres } from "@/tests/support/postgres";
import type { Exchange, RecordedRequest, Recorder } from "@/tests/support/recorder";
import { pick } from "./random";

/** A late request lands after the timeout and well within the settle time, as the Contract claims. */
export const TIMEOUT_MS = 2_000;
export const SETTLE_SECONDS = 4;
const LATE_MS = TIMEOUT_MS + 500;

const broke = { status: 500, body: { message: "Something broke" } };
const TOO_MANY = { status: 429, headers: { "retry-after": "1" }, body: { message: "Slow down" } };
const FAULTS: Record<string, (exchange: Exchange) => unknown> = {
  "requests reset": ({ reset }) => reset(),
  "answers reset": ({ forward, reset }) => forward().then(reset),
  "requests delayed past the timeout": () => sleep(LATE_MS),
  "answers delayed past the timeout": ({ forward }) => forward().then(() => sleep(LATE_MS)),
  "500 after writing": ({ forward, respond }) => forward().then(() => respond(broke)),
  "500 without writing": ({ respond }) => respond(broke),
  "422": ({ respond }) => respond({ status: 422, body: { message: "No" } }),
};

type Strikes = { every: number; freezeMs: number };

/** All that goes wrong in a run, and how often it did. */
export class Havoc {
  readonly counts: Record<string, number> = {};
  /** The requests that got a 429. */
  readonly throttled = new Set<RecordedRequest>();
  #writes = 0;
  #throttlesUntil = 0;
  /** While this is pending, the App applies writes and holds their answers back. */
  #lull: Promise<unknown> = Promise.resolve();

  constructor(
    readonly wire: Recorder,
    readonly random: () => number,
  ) {
    wire.intercept({}, async (exchange) => {
      const isRead = exchange.request.method === "GET";
      if (this.#throttles(exchange.request)) return exchange.respond(TOO_MANY);
      if (isRead) return random() < 0.01 && this.#count("reads reset") && exchange.reset();
      this.#writes++;
      const name = random() < 0.1 ? pick(random, Object.keys(FAULTS)) : null;
      if (name) return this.#count(name) && FAULTS[name](exchange);
      await exchange.forward();
      await Promise.all([this.#lull, sleep(random() * 30)]);
    });
  }

  /** Strikes each time that the App has had `every` more writes, until the signal aborts. */
  async rage(
    instances: Instance[],
    postgres: Postgres,
    { every, freezeMs }: Strikes,
    done: AbortSignal,
  ): Promise<void> {
    for (let round = 1; ; round++) {
      while (this.#writes < round * every && !done.aborted) await sleep(20);
      if (done.aborted) return;
      if (!instances.every(({ isRunning }) => isRunning)) throw new Error("An instance ended by itself");
      // The database goes first: a short run can end while a killed instance is still starting.
      const victim = round % 2 === 1 ? null : pick(this.random, instances);
      const [name, harm] = victim
        ? ["instances killed", () => victim.kill()]
        : round % 4 === 1
          ? ["database restarts", () => postgres.restart()]
          : ["database freezes", () => postgres.freeze(freezeMs)];
      // Every other strike finds writes that the App has applied and not yet answered.
      const strike = sleep(this.random() < 0.5 ? 300 : 0).then(harm);
      this.#lull = strike;
      await strike;
      this.#count(name);
      await victim?.start();
    }
  }

  /** Now and then the App takes nothing for a second. Only the gateway names itself: over MCP a 429 is only words. */
  #throttles(request: RecordedRequest): boolean {
    if (request.method !== "GET" && this.random() < 0.004) this.#throttlesUntil = Date.now() + 1_000;
    if (Date.now() >= this.#throttlesUntil || !request.headers["user-agent"]) return false;
    this.throttled.add(request);
    return this.#count("429") > 0;
  }

  #count(name: string): number {
    this.counts[name] = (this.counts[name] ?? 0) + 1;
    return this.counts[name];
  }
}
