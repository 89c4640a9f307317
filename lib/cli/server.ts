import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { ROUTES } from "@/lib/admin/all-routes";
import type { Reach } from "@/lib/executor/fault-points";
import { guardConnections, listenerFor } from "@/lib/http/listener";
import { problemReply } from "@/lib/http/message";
import { sendReply } from "@/lib/http/node-server";
import { shutdownOf } from "@/lib/http/shutdown";
import { type Environment, listenUrl, readConfig } from "@/lib/platform/config";
import { explainFullDisk } from "@/lib/platform/database/failures";
import { Problem } from "@/lib/platform/errors";
import { StartupError } from "@/lib/platform/startup-error";
import type { Services } from "@/lib/services";
import { type Pages, startPages } from "./console";
import { type RunningServices, startServices } from "./services";

export interface ServerOptions {
  readonly host: string;
  /** 0 for any free one. */
  readonly port: number;
  readonly dataDir: string;
  readonly env: Environment;
  /** "none" serves the API alone. */
  readonly console: "built" | "dev" | "none";
  readonly reach?: Reach;
}

export interface RunningServer {
  /** The address listened on. */
  readonly url: string;
  readonly services: Services;
  close(): Promise<void>;
}

function notReady(_: IncomingMessage, response: ServerResponse): void {
  const problem = new Problem("service_unavailable", "The server is starting. Try again in a few seconds.", {
    retryAfterSeconds: 2,
  });
  void sendReply(response, randomUUID(), problemReply(problem));
}

async function listen(server: Server, host: string, port: number): Promise<number> {
  try {
    // With Node's own backlog of 511, a crowd of new connections would shut out everyone else's.
    await once(server.listen({ port, host, backlog: 4096 }), "listening");
    return (server.address() as AddressInfo).port;
  } catch (error) {
    throw new StartupError(
      `Cannot listen on ${host}:${port} (${(error as NodeJS.ErrnoException).code}). Choose another --port or --host.`,
    );
  }
}

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  let listener: RequestListener = notReady;
  // Longer than a proxy's usual minute, so that the proxy is the one to close an idle connection.
  const timing = { keepAliveTimeout: 65_000, connectionsCheckingInterval: 1_000 };
  const server = createServer(timing, (incoming, response) => listener(incoming, response));
  const shutDown = shutdownOf(server);
  const port = await listen(server, options.host, options.port);
  let running: RunningServices | undefined;
  let pages: Pages | null = null;

  async function close(): Promise<void> {
    await Promise.all([shutDown(), running?.drain()]);
    await pages?.close();
    await running?.close();
  }

  try {
    running = await startServices(readConfig(options.env, { ...options, port }), options.reach);
    if (options.console !== "none")
      pages = await startPages(running.services, server, { dev: options.console === "dev", host: options.host });
    guardConnections(server, running.services);
    listener = listenerFor(running.services, ROUTES, pages?.handle ?? null);
    return { url: listenUrl(options.host, port), services: running.services, close };
  } catch (error) {
    await close();
    throw explainFullDisk(error, options.env.DATABASE_URL ? null : options.dataDir);
  }
}
