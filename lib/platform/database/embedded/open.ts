import { Duplex } from "node:stream";
import pg from "pg";
import type { Log } from "@/lib/platform/log";
import { Engine } from "./engine";
import { lockFolder } from "./locks";

const TERMINATE = "X".charCodeAt(0);

/** Stands in for the socket of a `pg` client, so that Prisma and pg-boss use one driver on both databases. */
class EngineSocket extends Duplex {
  readonly #engine: Engine;

  constructor(engine: Engine) {
    super();
    this.#engine = engine;
  }

  connect(): void {
    this.#engine.connect().then(
      () => this.emit("connect"),
      (error) => this.destroy(error),
    );
  }

  setNoDelay(): void {}
  ref(): void {}
  unref(): void {}
  override _read(): void {}

  override _writev(chunks: { chunk: Buffer }[], done: (error?: Error) => void): void {
    const message = Buffer.concat(chunks.map(({ chunk }) => chunk));
    if (message[0] === TERMINATE) {
      this.push(null);
      done();
      return;
    }
    this.#engine.exchange(message).then((reply) => {
      // A turn of the event loop between queries keeps a long run of them from starving sockets and timers.
      setImmediate(() => {
        for (const bytes of reply) this.push(bytes);
        done();
      });
    }, done);
  }
}

export async function openEmbedded(dataDir: string, log: Log): Promise<{ pool: pg.Pool; close(): Promise<void> }> {
  const unlock = lockFolder(dataDir);
  const engine = await Engine.start(dataDir, log).catch((error) => {
    unlock();
    throw error;
  });
  // One connection: an open transaction holds up all else, and using the pool inside one would wait for ever.
  const pool = new pg.Pool({
    max: 1,
    idleTimeoutMillis: 0,
    user: "postgres",
    database: "postgres",
    ssl: false,
    stream: () => new EngineSocket(engine),
  });
  return {
    pool,
    async close() {
      await pool.end();
      await engine.close();
      unlock();
    },
  };
}
