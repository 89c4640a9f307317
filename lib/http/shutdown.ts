import type { Server } from "node:http";
import type { Socket } from "node:net";

const GRACE_MS = 15_000;
const SWEEP_MS = 50;

/** Gives a function that stops `server` once the requests in flight have their answers, or their grace is over. */
export function shutdownOf(server: Server): () => Promise<void> {
  const sockets = new Set<Socket>();
  server.on("connection", (socket) => sockets.add(socket.on("close", () => sockets.delete(socket))));

  function closeUnused(): void {
    // Browsers open connections ahead of need, and Node takes one that has sent nothing for busy.
    for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
    // It takes one whose answer is still on its way out for idle.
    if ([...sockets].every((socket) => socket.writableLength === 0)) server.closeIdleConnections();
  }

  function closeAll(): void {
    for (const socket of sockets) socket.destroy();
  }

  return async () => {
    const sweep = setInterval(closeUnused, SWEEP_MS);
    const grace = setTimeout(closeAll, GRACE_MS);
    await new Promise((closed) => server.close(closed));
    clearInterval(sweep);
    clearTimeout(grace);
  };
}
