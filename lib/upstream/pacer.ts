import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { Problem } from "@/lib/platform/errors";

/** Spaces the requests to each Connection evenly, since an App's limit may allow no burst. */
export class Pacer {
  /** By Connection: when its next request may start. */
  readonly #next = new LRUCache<string, number>({ max: 100_000 });

  /** Resolves when it is this request's turn, and refuses at once if that is more than `longestMs` away. */
  async wait(connection: { id: string; name: string }, perSecond: number, longestMs: number): Promise<void> {
    const now = performance.now();
    const delay = Math.max(0, (this.#next.get(connection.id) ?? now) - now);
    if (delay > longestMs) {
      const fault = `Connection "${connection.name}" allows ${perSecond} requests a second, and others are waiting.`;
      throw new Problem("rate_limited", `${fault} Try again later.`, { retryAfterSeconds: Math.ceil(delay / 1000) });
    }
    this.#next.set(connection.id, now + delay + 1000 / perSecond);
    if (delay > 0) await sleep(delay);
  }
}
