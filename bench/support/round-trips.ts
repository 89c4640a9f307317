import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { Transform } from "node:stream";
import type { Bench } from "./bench";

/** "ReadyForQuery", with which PostgreSQL ends each round trip. */
const READY = Buffer.from([0x5a, 0, 0, 0, 5]);

/** Stands before PostgreSQL, and counts the round trips that pass. */
export class RoundTrips {
  count = 0;

  async before(bench: Bench, databaseUrl: string): Promise<string> {
    const url = new URL(databaseUrl);
    const port = Number(url.port);
    const server = createServer({ noDelay: true }, (client) => {
      const database = connect({ port, host: url.hostname, noDelay: true });
      const counting = new Transform({
        transform: (chunk: Buffer, _, pass) => {
          if (chunk.subarray(-6, -1).equals(READY)) this.count++;
          pass(null, chunk);
        },
      });
      client.pipe(database).pipe(counting).pipe(client);
      for (const socket of [client, database]) socket.on("error", () => [client.destroy(), database.destroy()]);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    bench.defer(() => server.close());
    url.port = String((server.address() as AddressInfo).port);
    return url.href;
  }

  /** With those of the gateway's timers meanwhile, which are about five a second. */
  async during(work: () => Promise<unknown>): Promise<number> {
    const before = this.count;
    await work();
    return this.count - before;
  }
}
