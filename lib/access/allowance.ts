import { RateLimiterPrisma, RateLimiterRes } from "rate-limiter-flexible";
import { Problem } from "@/lib/platform/errors";
import { sha256 } from "@/lib/platform/hash";
import type { Platform } from "@/lib/platform/platform";

const WINDOW_SECONDS = 15 * 60;

/** How often something may be tried in a quarter of an hour, counted across instances. */
export class Allowance {
  readonly #key: string;
  readonly #limiter: RateLimiterPrisma;

  constructor({ database }: Platform, name: string, points: number) {
    this.#key = sha256(name);
    this.#limiter = new RateLimiterPrisma({
      storeClient: database.unsafe,
      tableName: "throttle",
      points,
      duration: WINDOW_SECONDS,
      clearExpiredByTimeout: false,
    });
  }

  /** Once none is left, refuses with this sentence. */
  async spend(tooMany: string): Promise<void> {
    try {
      await this.#limiter.consume(this.#key);
    } catch (refusal) {
      if (!(refusal instanceof RateLimiterRes)) throw refusal;
      const retryAfterSeconds = Math.ceil(refusal.msBeforeNext / 1000);
      const detail = `${tooMany} Try again in ${Math.ceil(retryAfterSeconds / 60)} minutes.`;
      throw new Problem("rate_limited", detail, { retryAfterSeconds });
    }
  }

  async refund(): Promise<void> {
    await this.#limiter.reward(this.#key);
  }

  async clear(): Promise<void> {
    await this.#limiter.delete(this.#key);
  }
}
