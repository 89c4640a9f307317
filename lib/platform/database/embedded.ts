import { existsSync, fsyncSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Duplex } from "node:stream";
import { PGlite } from "@electric-sql/pglite";
import pg from "pg";
import { lockFolder } from "./folder-lock";

const TERMINATE = "X".charCodeAt(0);

/** The part of PGlite's file system that `enableFsync` reaches into. It is internal, so the version is pinned. */
type NodeFs = { stream_ops: { fsync?: (stream: { nfd?: number }) => number } };

/** PGlite's file system has no fsync of its own, so a power cut could lose what was acknowledged. */
function enableFsync(pglite: PGlite): void {
  const { NODEFS } = pglite.Module as unknown as { NODEFS: NodeFs };
  NODEFS.stream_ops.fsync = ({ nfd }) => {
    // Folders are opened without a descriptor.
    if (nfd !== undefined) fsyncSync(nfd);
    return 0;
  };
}

async function startPglite(folder: string): Promise<PGlite> {
  if (!existsSync(folder)) {
    // Made aside and then moved, so that a first start that is cut short leaves no half-made database.
    const draft = `${folder}.new`;
    rmSync(draft, { recursive: true, force: true });
    await (await PGlite.create(draft)).close();
    renameSync(draft, folder);
  }
  const durable = PGlite.defaultStartParams.filter((param) => param !== "-F");
  // Prisma's driver takes every time for UTC, and PGlite would use the machine's zone.
  const settings = ["-c", "wal_sync_method=fsync", "-c", "timezone=UTC"];
  const pglite = await PGlite.create(folder, { startParams: [...durable, ...settings] });
  enableFsync(pglite);
  return pglite;
}

/** Stands in for the socket of a `pg` client, so that Prisma and pg-boss use one driver on both databases. */
class PgliteSocket extends Duplex {
  readonly #pglite: PGlite;

  constructor(pglite: PGlite) {
    super();
    this.#pglite = pglite;
  }

  connect(): void {
    // Every connection is the same session, and the last one may have been dropped inside a transaction.
    this.#pglite.exec("ROLLBACK; DEALLOCATE ALL").then(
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
    const reply: Buffer[] = [];
    // `execProtocolRaw` would also parse each reply, and keep it for ever. The bytes given here are reused, so copy them.
    const onRawData = (bytes: Uint8Array): void => void reply.push(Buffer.from(bytes));
    this.#pglite.execProtocolRawStream(message, { onRawData }).then(() => {
      // A turn of the event loop between queries keeps a long run of them from starving sockets and timers.
      setImmediate(() => {
        for (const bytes of reply) this.push(bytes);
        done();
      });
    }, done);
  }
}

export async function openEmbedded(dataDir: string): Promise<{ pool: pg.Pool; close(): Promise<void> }> {
  const unlock = lockFolder(dataDir);
  const pglite = await startPglite(join(dataDir, "database"));
  // One connection: an open transaction holds up all else, and using the pool inside one would wait for ever.
  const pool = new pg.Pool({
    max: 1,
    idleTimeoutMillis: 0,
    user: "postgres",
    database: "postgres",
    ssl: false,
    stream: () => new PgliteSocket(pglite),
  });
  return {
    pool,
    async close() {
      await pool.end();
      await pglite.close();
      unlock();
    },
  };
}
