import { v7 as uuidv7 } from "uuid";
import type { CallRow } from "@/lib/platform/database/rows";
import { Problem } from "@/lib/platform/errors";
import { extend } from "@/lib/platform/extend";
import { type JsonObject, stringifyForClient } from "@/lib/platform/json";
import type { Platform } from "@/lib/platform/platform";
import { isoAt, repeat } from "@/lib/platform/time";
import { storable } from "./event";
import { timeOf } from "./event-ids";

const FLUSH_EVERY_MS = 250;
/** Past this many unwritten events, calls wait for the database to catch up. */
const MOST_WAITING = 10_000;

const DAY_MS = 24 * 60 * 60 * 1000;

const INSERT = `INSERT INTO "Call" SELECT * FROM json_populate_recordset(NULL::"Call", $1)`;
/** A batch whose commit was not acknowledged may have been stored all the same. */
const INSERT_AGAIN = `${INSERT} ON CONFLICT DO NOTHING`;

/** Like any event, it names records and never holds their values. */
export type Call = Pick<CallRow, "tenantId" | "agent" | "principal" | "outcome"> &
  Partial<Omit<CallRow, "id" | "at" | "data">> & { data: JsonObject };
type Row = Omit<Call, "data"> & Pick<CallRow, "id" | "data"> & { at: string };

/** Audits agents' calls in batches, outside the chain, so that a read does not wait for a commit. */
export class CallLog {
  readonly #platform: Platform;
  readonly #stopTimer: () => Promise<void>;
  #waiting: Row[] = [];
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

  add(call: Call): void {
    const id = uuidv7();
    const recordId = call.recordId ? storable(call.recordId) : undefined;
    this.#waiting.push(extend(call, { id, at: isoAt(timeOf(id)), recordId, data: stringifyForClient(call.data) }));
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
    const { database } = this.#platform;
    const idByDay = new Map(rows.map(({ id }) => [Math.floor(timeOf(id) / DAY_MS), id]));
    try {
      await database.unsafeSql("SELECT add_call_days($1)", [...idByDay.values()]);
      await database.unsafeSql(this.#behind ? INSERT_AGAIN : INSERT, JSON.stringify(rows));
      this.#behind = false;
    } catch (error) {
      this.#waiting = rows.concat(this.#waiting);
      this.#behind = true;
      throw error;
    }
  }
}
