import { setTimeout as sleep } from "node:timers/promises";
import type { Instance } from "@/tests/ledger/instance";
import type { Postgres } from "@/tests/support/postgres";
import type { Exchange, Recorder } from "@/tests/support/recorder";
import { pick } from "./random";

/** A late request lands after the timeout and well within the settle time, as the Contract claims. */
export const TIMEOUT_MS = 2_000;
export const SETTLE_SECONDS = 4;
const LATE_MS = TIMEOUT_MS + 500;

const broke = { status: 500, body: { message: "Something broke" } };
const FAULTS: Record<string, (exchange: Exchange) => unknown> = {
  "requests reset": ({ reset }) => reset(),
  "answers reset": ({ forward, reset }) => forward().then(reset),
  "requests delayed past the timeout": () => sleep(LATE_MS),
  "answers delayed past the timeout": ({ forward }) => forward().then(() => sleep(LATE_MS)),
  "500 after writing": ({ forward, respond }) => forward().then(() => respond(broke)),
  "500 without writing": ({ respond }) => respond(broke),
  "422": ({ respond }) => respond({ status: 422, body: { message: "No" } }),
};

/** All that goes wrong in a run, and how often it did. */
export class Havoc {
  readonly counts: Record<string, number> = {};
  #writes = 0;
  /** While this is pending, the App applies writes and holds their answers back. */
  #lull: Promise<unknown> = Promise.resolve();

  constructor(
    readonly wire: Recorder,
    readonly random: () => number,
  ) {
    wire.intercept({}, async (exchange) => {
      const isRead = exchange.request.method === "GET";
      if (isRead) return random() < 0.01 && this.#count("reads reset") && exchange.reset();
      this.#writes++;
      const name = random() < 0.1 ? pick(random, Object.keys(FAULTS)) : null;
      if (name) return this.#count(name) && FAULTS[name](exchange);
      await exchange.forward();
      await Promise.all([this.#lull, sleep(random() * 30)]);
    });
  }

  /** Strikes each time that the App has had `every` more writes, until the signal aborts. */
  async rage(instances: Instance[], postgres: Postgres, every: number, done: AbortSignal): Promise<void> {
    for (let round = 1; ; round++) {
      while (this.#writes < round * every && !done.aborted) await sleep(20);
      if (done.aborted) return;
      if (!instances.every(({ isRunning }) => isRunning)) throw new Error("An instance ended by itself");
      // The database goes first: a short run can end while a killed instance is still starting.
      const victim = round % 4 === 1 ? null : pick(this.random, instances);
      // Every other strike finds writes that the App has applied and not yet answered.
      const strike = sleep(this.random() < 0.5 ? 300 : 0).then(() => (victim ? victim.kill() : postgres.restart()));
      this.#lull = strike;
      await strike;
      this.#count(victim ? "instances killed" : "database restarts");
      await victim?.start();
    }
  }

  #count(name: string): number {
    this.counts[name] = (this.counts[name] ?? 0) + 1;
    return this.counts[name];
  }
}
