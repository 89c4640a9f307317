import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import pLimit from "p-limit";
import { Problem } from "./errors";
import { PACKAGE_ROOT } from "./package-root";

const LONGEST_MS = 60_000;
const MOST_HEAP_MB = 1024;
const MOST_WAITING = 8;

/** Does seconds of work on a thread of its own, one job at a time, with a bound on its time and memory. */
export class WorkerJobs<Job, Outcome> {
  readonly #file: string;
  readonly #words: { busy: string; tooLarge: string };
  readonly #oneAtATime = pLimit(1);

  /** `name` is an entry point of scripts/build.mjs. */
  constructor(name: string, words: { busy: string; tooLarge: string }) {
    this.#file = join(PACKAGE_ROOT, `dist/${name}.js`);
    this.#words = words;
  }

  async run(job: Job, stopping: AbortSignal): Promise<Outcome> {
    if (this.#oneAtATime.pendingCount >= MOST_WAITING)
      throw new Problem("rate_limited", this.#words.busy, { retryAfterSeconds: 5 });
    return this.#oneAtATime(() => this.#start(job, stopping));
  }

  async #start(workerData: Job, signal: AbortSignal): Promise<Outcome> {
    const resourceLimits = { maxOldGenerationSizeMb: MOST_HEAP_MB };
    const worker = new Worker(this.#file, { workerData, execArgv: [], resourceLimits });
    const timer = setTimeout(() => worker.emit("error", { code: "TIMEOUT" }), LONGEST_MS);
    try {
      return (await once(worker, "message", { signal }))[0];
    } catch (error) {
      if (!["TIMEOUT", "ERR_WORKER_OUT_OF_MEMORY"].includes((error as { code: string }).code)) throw error;
      throw new Problem("too_large", this.#words.tooLarge);
    } finally {
      clearTimeout(timer);
      await worker.terminate();
    }
  }
}
