type Round<Row> = { readonly keys: Set<string>; readonly rows: Promise<Map<string, Row>> };

const TICK_MS = 250;

/** Counted in ticks, so that a long task of this process is not held against the database. */
function within<Result>(ms: number, work: Promise<Result>): Promise<Result> {
  let ticks = 0;
  let timer: NodeJS.Timeout;
  return new Promise<Result>((resolve, reject) => {
    timer = setInterval(() => ++ticks * TICK_MS >= ms && reject(new Error("Query read timeout")), TICK_MS);
    work.then(resolve, reject);
  }).finally(() => clearInterval(timer));
}

/**
 * Answers many look-ups with one query. A look-up never joins a query that has begun, so what it gets was read after it
 * asked: this is what lets a revocation hold from the next request.
 */
export class Batch<Row extends { key: string }> {
  readonly #query: (keys: string[]) => Promise<Row[]>;
  readonly #limitMs: number | null;
  #gathering: Round<Row> | null = null;
  #last: Promise<unknown> = Promise.resolve();

  /** Nearly every request begins with a look-up, so `limitMs` is how soon a frozen database is reported. */
  constructor(query: (keys: string[]) => Promise<Row[]>, limitMs: number | null = null) {
    this.#limitMs = limitMs;
    this.#query = query;
  }

  async find(key: string): Promise<Row | undefined> {
    this.#gathering ??= this.#nextRound();
    this.#gathering.keys.add(key);
    return (await this.#gathering.rows).get(key);
  }

  #nextRound(): Round<Row> {
    const keys = new Set<string>();
    const answered = this.#last.then(async () => {
      // Lets in the other requests that have already arrived.
      await new Promise((resolve) => setImmediate(resolve));
      this.#gathering = null;
      return new Map((await this.#query([...keys])).map((row) => [row.key, row]));
    });
    const rows = this.#limitMs === null ? answered : within(this.#limitMs, answered);
    this.#last = rows.catch(() => {});
    return { keys, rows };
  }
}
