import { Problem } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { repeat } from "@/lib/platform/time";
import { type AuditEvent, INSERT_EVENTS, rowOf, type UnchainedRow } from "./event";

const FLUSH_EVERY_MS = 250;
/** Past this many unwritten events, calls wait for the database to catch up. */
const MOST_WAITING = 10_000;

/** A batch whose commit was not acknowledged may have been stored all the same. */
const INSERT_AGAIN = `${INSERT_EVENTS} ON CONFLICT DO NOTHING`;

/** Audits agents' calls in batches, outside the chain, so that a read does not wait for a commit. */
export class CallLog {
  readonly #platform: Platform;
  readonly #stopTimer: () => Promise<void>;
  #waiting: UnchainedRow[] = [];
  #writing: Promise<void> = Promise.resolve();
  #behind = false;

  constructor(platform: Platform) {
    this.#platform = platform;
    const warn = (err: unknown): void => platform.log.warn({ err }, "Could not write a batch of audit events");
    this.#stopTimer = repeat(FLUSH_EVERY_MS, () => this.flush(), warn);
  }

  /** While a batch cannot be written, calls are refused, so that none goes unaudited. */
  async ensureWritable(): Promise<void> {
    if (!this.#behind && this.#waiting.length < MOST_WAITING) return;
    await this.flush().catch((cause) => {
      const detail = "The gateway cannot write its audit log, so it takes no calls. Try again in a few seconds.";
      throw new Problem("service_unavailable", detail, { cause, retryAfterSeconds: 2 });
    });
  }

  add(tenantId: string, event: AuditEvent): void {
    this.#waiting.push(rowOf(tenantId, event));
  }

  /** Resolves once everything added so far is stored. */
  flush(): Promise<void> {
    const write = (): Promise<void> => this.#write();
    this.#writing = this.#writing.then(write, write);
    return this.#writing;
  }

  async close(): Promise<void> {
    await this.#stopTimer();
    await this.flush();
  }

  async #write(): Promise<void> {
    const rows = this.#waiting;
    if (rows.length === 0) return;
    this.#waiting = [];
    try {
      await this.#platform.database.unsafeSql(this.#behind ? INSERT_AGAIN : INSERT_EVENTS, JSON.stringify(rows));
      this.#behind = false;
    } catch (error) {
      this.#waiting = rows.concat(this.#waiting);
      this.#behind = true;
      throw error;
    }
  }
}
