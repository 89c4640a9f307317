import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { Lanes } from "@/lib/platform/lanes";

/** An answer up to this size is never held against its tenant, so ordinary reads go on beside large ones. */
export const SMALL_ANSWER_BYTES = 256 * 1024;
/** For each millisecond that a tenant's large answer keeps the thread, its next one waits this many. */
const REST = 3;

/** One answer's place among those that its tenant has in memory. */
export interface Room {
  readonly granted: Promise<void>;
  /** Whether it had to wait for others. */
  readonly isLate: boolean;
  /** Gives up the room, or the wait for it. */
  leave(): void;
}

type Claim = { bytes: number; grant: () => void };

/** Keeps one tenant's large answers from filling the memory, or the thread, that all tenants share. */
export class LargeAnswers {
  readonly #most: number;
  /** In the order of asking. Those that fit in the budget, counted from the first, have their room. */
  readonly #claims = new Map<string, Set<Claim>>();
  readonly #turns = new Lanes(1);

  constructor(mostBytes: number) {
    this.#most = mostBytes;
  }

  /** Room for a whole answer at once: answers that each held a part could wait for each other for ever. */
  roomFor(tenantId: string, bytes: number): Room {
    const claims = this.#claims.get(tenantId) ?? new Set();
    const claim: Claim = { bytes: Math.min(bytes, this.#most), grant: () => {} };
    const granted = new Promise<void>((grant) => Object.assign(claim, { grant }));
    this.#claims.set(tenantId, claims.add(claim));
    const leave = (): void => {
      if (!claims.delete(claim)) return;
      if (claims.size === 0) this.#claims.delete(tenantId);
      this.#grant(claims);
    };
    return { granted, isLate: !this.#grant(claims), leave };
  }

  /** Resolves when the tenant may parse a large answer. What the caller then does without a pause counts as its time. */
  turnOf(tenantId: string): Promise<void> {
    return new Promise((begin) => {
      void this.#turns.run(tenantId, async () => {
        const started = performance.now();
        begin();
        await nextTurn();
        await sleep((performance.now() - started) * REST, undefined, { ref: false });
      });
    });
  }

  /** True if all have room. */
  #grant(claims: ReadonlySet<Claim>): boolean {
    let held = 0;
    for (const { bytes, grant } of claims) {
      held += bytes;
      if (held > this.#most) return false;
      grant();
    }
    return true;
  }
}
