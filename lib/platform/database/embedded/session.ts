import { closeSync, fsyncSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { type Extension, PGlite } from "@electric-sql/pglite";
import { isDiskFull } from "@/lib/platform/database/failures";

/** The parts of PGlite that this file reaches into. They are internal, so the version is pinned. */
interface Internals {
  NODEFS: {
    stream_ops: { fsync?: (stream: { nfd?: number }) => number };
    tryFSOperation<Result>(operation: () => Result): Result;
  };
  FS: { streams: ({ nfd?: number } | null)[] };
  _PostgresMainLoopOnce(): void;
  _PostgresSendReadyForQueryIfNecessary(): void;
  _pgl_startPGlite(): void;
  _raw_parser(text: number, mode: number): number;
  stringToUTF8OnStack(text: string): number;
  stackRestore(pointer: number): void;
}

/** How PostgreSQL leaves its loop after an ordinary SQL error. */
const SQL_ERROR_STATUS = 100;

const START_PARAMS = [
  ...PGlite.defaultStartParams.filter((param) => param !== "-F"),
  ...["-c", "wal_sync_method=fsync"],
  // Prisma's driver takes every time for UTC, and PGlite would use the machine's zone.
  ...["-c", "timezone=UTC"],
];

/**
 * Node 24 takes 600 MB to optimize PostgreSQL's parser, which is one huge function. V8 decides at a function's first
 * call whether it may ever be optimized, so that call is made here, while only some other function may be.
 */
function keepParserUnoptimized(internals: Internals): void {
  const { _pgl_startPGlite: start } = internals;
  internals._pgl_startPGlite = () => {
    start();
    setFlagsFromString("--wasm-tier-up-filter=0");
    internals._raw_parser(internals.stringToUTF8OnStack(""), 0);
    setFlagsFromString("--wasm-tier-up-filter=-1");
  };
}

/** One run of PGlite, from its start until it is closed or first fails. After a failure, it touches no file again. */
export class Session {
  #pglite!: PGlite;
  #internals: Internals | undefined;
  #diskError: unknown;
  #hasFailed = false;

  static async start(folder: string): Promise<Session> {
    const session = new Session();
    // An extension is the only way in before PostgreSQL starts, and so before it recovers from a crash.
    const watch: Extension = {
      name: "watch",
      setup: async (_, options) => ({
        emscriptenOpts: {
          ...options,
          preRun: [...options.preRun, (module: Internals) => session.#watchFiles(module)],
          postRun: [keepParserUnoptimized],
        },
      }),
    };
    await session.#guard(async () => {
      session.#pglite = await PGlite.create(folder, { startParams: START_PARAMS, extensions: { watch } });
      session.#watchLoop(session.#pglite.Module as unknown as Internals);
    });
    return session;
  }

  /** Every connection is this same session, and the last one may have been dropped inside a transaction. */
  async reset(): Promise<void> {
    await this.#guard(() => this.#pglite.exec("ROLLBACK; DEALLOCATE ALL"));
  }

  /** Takes messages of PostgreSQL's protocol, and gives their replies. An SQL error is a reply like any other. */
  async exchange(message: Buffer): Promise<Buffer[]> {
    const reply: Buffer[] = [];
    // `execProtocolRaw` would also parse each reply, and keep it for ever. The bytes given here are reused, so copy them.
    const onRawData = (bytes: Uint8Array): void => void reply.push(Buffer.from(bytes));
    await this.#guard(() => this.#pglite.execProtocolRawStream(message, { onRawData }));
    return reply;
  }

  /** If the last checkpoint fails, the next start recovers from the log. */
  async close(): Promise<void> {
    await this.#pglite.close();
  }

  /** A full disk counts as a failure even where PostgreSQL would go on, since it could then do only half of its work. */
  async #guard(work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
      if (this.#diskError) throw this.#diskError;
    } catch (error) {
      this.#abandon();
      throw this.#diskError ?? error;
    }
  }

  /** Leaves the files as a kill would. */
  #abandon(): void {
    if (this.#hasFailed) return;
    this.#hasFailed = true;
    for (const fd of new Set(this.#internals?.FS.streams.map((stream) => stream?.nfd))) if (fd) closeSync(fd);
    // PGlite sets this when PostgreSQL exits, as if it were the whole process.
    process.exitCode = undefined;
  }

  #watchFiles(internals: Internals): void {
    this.#internals = internals;
    const { NODEFS } = internals;
    const { tryFSOperation } = NODEFS;
    NODEFS.tryFSOperation = (operation) => {
      if (this.#hasFailed) throw new Error("This run of the embedded database has failed.");
      return tryFSOperation(() => {
        try {
          return operation();
        } catch (error) {
          if (isDiskFull(error)) this.#diskError = error;
          throw error;
        }
      });
    };
    // PGlite has no fsync of its own, so a power cut could lose what was acknowledged.
    NODEFS.stream_ops.fsync = ({ nfd }) => {
      // Folders are opened without a descriptor.
      if (nfd !== undefined) NODEFS.tryFSOperation(() => fsyncSync(nfd));
      return 0;
    };
  }

  /** After PostgreSQL has panicked, PGlite would swallow that and call it again for ever, blocking the whole process. */
  #watchLoop(internals: Internals): void {
    const { _PostgresMainLoopOnce: runOnce } = internals;
    internals._PostgresMainLoopOnce = () => {
      try {
        runOnce();
      } catch (error) {
        if (Object(error).status === SQL_ERROR_STATUS) throw error;
        const leave = (): never => {
          throw error;
        };
        // These are what PGlite's loop calls next, outside its `try`.
        Object.assign(internals, { stackRestore: leave, _PostgresSendReadyForQueryIfNecessary: leave });
        throw error;
      }
    };
  }
}
