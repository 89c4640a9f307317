type Lane = { width: number; running: number; waiting: (() => void)[] };

/** Lets a fixed number of tasks run at once for each key, so that a slow Connection holds up only itself. */
export class Lanes {
  readonly #width: number;
  readonly #lanes = new Map<string, Lane>();

  constructor(width: number) {
    this.#width = width;
  }

  /** `width` narrows this key's lane, from now on. */
  async run<Result>(key: string, task: () => Promise<Result>, width: number = this.#width): Promise<Result> {
    const lane = this.#lanes.get(key) ?? { width, running: 0, waiting: [] };
    lane.width = Math.min(width, this.#width);
    if (lane.running === 0) this.#lanes.set(key, lane);
    if (lane.running < lane.width) lane.running++;
    else await new Promise<void>((turn) => lane.waiting.push(turn));
    try {
      return await task();
    } finally {
      // The place passes straight to the next in line, so that no newcomer can take it.
      const next = lane.running <= lane.width ? lane.waiting.shift() : undefined;
      if (next) next();
      else if (--lane.running === 0) this.#lanes.delete(key);
    }
  }
}
