import { LRUCache } from "lru-cache";
import { Problem } from "./errors";

/** A token bucket for each key, in this instance's memory. */
export class Rate {
  readonly #what: string;
  readonly #perSecond: number;
  readonly #burst: number;
  readonly #buckets = new LRUCache<string, { left: number; at: number }>({ max: 50_000 });

  constructor(what: string, perSecond: number, burst: number = perSecond) {
    this.#what = what;
    this.#perSecond = perSecond;
    this.#burst = burst;
  }

  /** Throws `rate_limited` when the key has used up its allowance. What is refused does not count. */
  take(key: string): void {
    const now = performance.now();
    let bucket = this.#buckets.get(key);
    if (!bucket) {
      bucket = { left: this.#burst, at: now };
      this.#buckets.set(key, bucket);
    }
    bucket.left = Math.min(this.#burst, bucket.left + ((now - bucket.at) / 1000) * this.#perSecond);
    bucket.at = now;
    if (bucket.left >= 1) {
      bucket.left--;
      return;
    }
    const bursts = this.#burst === this.#perSecond ? "" : `, in bursts of ${this.#burst}`;
    const detail = `This token is over the limit of ${this.#perSecond} ${this.#what} a second${bursts}. Wait a second, then go on more slowly.`;
    throw new Problem("rate_limited", detail, { retryAfterSeconds: 1 });
  }
}
