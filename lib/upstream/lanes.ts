import pLimit, { type LimitFunction } from "p-limit";

/** Lets a fixed number of tasks run at once for each key, so that a slow Connection holds up only itself. */
export class Lanes {
  readonly #width: number;
  readonly #lanes = new Map<string, { limit: LimitFunction; tasks: number }>();

  constructor(width: number) {
    this.#width = width;
  }

  async run<Result>(key: string, task: () => Promise<Result>): Promise<Result> {
    const lane = this.#lanes.get(key) ?? { limit: pLimit(this.#width), tasks: 0 };
    this.#lanes.set(key, lane);
    lane.tasks++;
    try {
      return await lane.limit(task);
    } finally {
      if (--lane.tasks === 0) this.#lanes.delete(key);
    }
  }
}
