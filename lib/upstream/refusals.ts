import { LRUCache } from "lru-cache";
import type { Platform } from "@/lib/platform/platform";
import type { WireResult } from "./transport";

/** After this long, another instance may have heard otherwise. */
const TRUSTED_MS = 60_000;

type Holder = {
  readonly id: string;
  readonly tenantId: string;
  readonly sealedSecret: string | null;
  readonly isRefused?: boolean | undefined;
};
type Noted = { isRefused: boolean; at: number; saved: Promise<unknown> };

/** Keeps `Connection.refusedAt`, which is only for showing. An answer that says nothing new costs no query. */
export class Refusals {
  readonly #platform: Platform;
  /** By sealed secret, so that a new one, or one that is only being tried, starts afresh. */
  readonly #noted = new LRUCache<string, Noted>({ max: 10_000 });

  constructor(platform: Platform) {
    this.#platform = platform;
  }

  /** Gives something to wait for only where the App has changed its mind. It never rejects. */
  hear(holder: Holder, result: WireResult): Promise<unknown> | undefined {
    if (!result.ok) return;
    const isRefused = result.answer.status === 401;
    if (!isRefused && result.answer.status >= 300) return;
    return this.note(holder, isRefused);
  }

  /** As `hear`, for a caller who has judged the answers itself. */
  note(holder: Holder, isRefused: boolean): Promise<unknown> | undefined {
    const { id, tenantId, sealedSecret: secret } = holder;
    const last = this.#noted.peek(secret ?? id);
    if (!isRefused && !holder.isRefused && !last?.isRefused) return;
    if (last?.isRefused === isRefused && performance.now() - last.at < TRUSTED_MS) return;

    const { database, log } = this.#platform;
    const where = { id, secret, refusedAt: isRefused ? null : { not: null } };
    const data = { refusedAt: isRefused ? new Date() : null };
    const saved = Promise.resolve(last?.saved)
      .then(() => database.forTenant(tenantId).connection.updateMany({ where, data }))
      .catch((err) => log.warn({ err }, "Whether an App takes its credential could not be noted"));
    this.#noted.set(secret ?? id, { isRefused, at: performance.now(), saved });
    return saved;
  }

  /** The next answer is saved, whatever this instance has heard before. */
  doubt({ id, sealedSecret, isRefused = false }: Holder): void {
    const saved = this.#noted.peek(sealedSecret ?? id)?.saved ?? Promise.resolve();
    this.#noted.set(sealedSecret ?? id, { isRefused, at: Number.NEGATIVE_INFINITY, saved });
  }
}
