import type { ByteBudget } from "@/lib/platform/byte-budget";
import { Problem } from "@/lib/platform/errors";

/** A body up to this size is never held against its tenant, so ordinary calls go on beside large ones. */
export const SMALL_BODY_BYTES = 64 * 1024;

/** One request's share of what its tenant may have in the server's memory. */
export class Upload {
  readonly #budget: ByteBudget;
  readonly #tenant: string;
  #held = 0;

  constructor(budget: ByteBudget, tenant: string) {
    this.#budget = budget;
    this.#tenant = tenant;
  }

  /** The refusal, if there is no room for a body of this size. */
  growTo(size: number): Problem | null {
    if (size <= SMALL_BODY_BYTES) return null;
    if (this.#budget.take(this.#tenant, size - this.#held)) {
      this.#held = size;
      return null;
    }
    const fault = `This tenant's large requests are over the limit of ${this.#budget.most} bytes at once.`;
    return new Problem("rate_limited", `${fault} Send them one after another.`, { retryAfterSeconds: 1 });
  }

  end(): void {
    if (this.#held > 0) this.#budget.giveBack(this.#tenant, this.#held);
  }
}
