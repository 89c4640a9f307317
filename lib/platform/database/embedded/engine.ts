import { existsSync, statfsSync } from "node:fs";
import { join } from "node:path";
import pLimit from "p-limit";
import { isDiskFull } from "@/lib/platform/database/failures";
import type { Log } from "@/lib/platform/log";
import { createEmptyDatabase } from "./empty-database";
import { FilesLock } from "./locks";
import { Session } from "./session";

const MB = 1024 * 1024;
/** Enough to recover, and for the next file of the write-ahead log. */
const AMPLE_BYTES = 32 * MB;
const RESTART_PAUSE_MS = 2000;

/** `error` is what every query gets meanwhile. */
type Outage = { error: Error; retryAt: number; neededBytes: number };

/** As a PostgreSQL server would say it, so that the driver, Prisma and `asProblem` all know it. */
function asServerError(cause: unknown): Error {
  const [code, message] = isDiskFull(cause)
    ? ["53100", "The embedded database's disk is full"]
    : ["57P02", `The embedded database has stopped (${Object(cause).message})`];
  return Object.assign(new Error(message), { code, severity: "FATAL" });
}

/** Keeps the embedded database running. After a failure it refuses every query, until it can start again. */
export class Engine {
  readonly #folder: string;
  readonly #log: Log;
  readonly #files: FilesLock;
  readonly #turns = pLimit(1);
  #state: Session | Outage;

  private constructor(folder: string, log: Log, files: FilesLock, session: Session) {
    this.#folder = folder;
    this.#log = log;
    this.#files = files;
    this.#state = session;
  }

  /** Call it with the data folder locked. */
  static async start(dataDir: string, log: Log): Promise<Engine> {
    const [folder, files] = [join(dataDir, "database"), new FilesLock(dataDir)];
    try {
      if (!existsSync(folder)) await createEmptyDatabase(folder);
      return new Engine(folder, log, files, await files.hold(() => Session.start(folder)));
    } catch (error) {
      files.close();
      throw error;
    }
  }

  /** Makes ready for a new connection. A failure ends the last one, so none ever sees two sessions. */
  connect(): Promise<void> {
    return this.#inTurn(async () => {
      if (!(this.#state instanceof Session) && this.#mayRestart(this.#state)) {
        this.#state = await Session.start(this.#folder).catch((cause) => this.#fail(cause));
        this.#log.warn("The embedded database is running again");
      }
      await this.#use((session) => session.reset());
    });
  }

  exchange(message: Buffer): Promise<Buffer[]> {
    return this.#inTurn(() => this.#use((session) => session.exchange(message)));
  }

  async close(): Promise<void> {
    await this.#inTurn(async () => this.#state instanceof Session && this.#state.close());
    this.#files.close();
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#turns(() => this.#files.hold(work));
  }

  #use<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    if (!(this.#state instanceof Session)) return Promise.reject(this.#state.error);
    return work(this.#state).catch((cause) => this.#fail(cause));
  }

  #fail(cause: unknown): never {
    const error = asServerError(cause);
    // The room that is left was too little, so wait for more.
    const neededBytes = isDiskFull(cause) ? Math.min(this.#freeBytes() + MB, AMPLE_BYTES) : 0;
    this.#state = { error, neededBytes, retryAt: performance.now() + RESTART_PAUSE_MS };
    this.#log.error({ folder: this.#folder, err: cause }, error.message);
    throw error;
  }

  #mayRestart({ retryAt, neededBytes }: Outage): boolean {
    return performance.now() >= retryAt && this.#freeBytes() >= neededBytes;
  }

  #freeBytes(): number {
    const { bavail, bsize } = statfsSync(this.#folder);
    return bavail * bsize;
  }
}
