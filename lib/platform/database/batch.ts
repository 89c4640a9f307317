type Round<Row> = { readonly keys: Set<string>; readonly rows: Promise<Map<string, Row>> };

/**
 * Answers many look-ups with one query. A look-up never joins a query that has begun, so what it gets was read after it
 * asked: this is what lets a revocation hold from the next request.
 */
export class Batch<Row extends { key: string }> {
  readonly #query: (keys: string[]) => Promise<Row[]>;
  #gathering: Round<Row> | null = null;
  #last: Promise<unknown> = Promise.resolve();

  constructor(query: (keys: string[]) => Promise<Row[]>) {
    this.#query = query;
  }

  async find(key: string): Promise<Row | undefined> {
    this.#gathering ??= this.#nextRound();
    this.#gathering.keys.add(key);
    return (await this.#gathering.rows).get(key);
  }

  #nextRound(): Round<Row> {
    const keys = new Set<string>();
    const rows = this.#last.then(async () => {
      // Lets in the other requests that have already arrived.
      await new Promise((resolve) => setImmediate(resolve));
      this.#gathering = null;
      return new Map((await this.#query([...keys])).map((row) => [row.key, row]));
    });
    this.#last = rows.catch(() => {});
    return { keys, rows };
  }
}
