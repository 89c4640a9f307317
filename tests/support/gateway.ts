import { type RunningServer, startServer } from "@/lib/cli/server";
import type { Reach } from "@/lib/executor/fault-points";
import { migratedStorage, type Storage } from "./storage";

export interface GatewayOptions {
  /** An empty one, removed at the end, when omitted. */
  storage?: Storage;
  env?: Record<string, string>;
  port?: number;
  reach?: Reach;
}

/** The real server inside the test's process, without the console's pages. */
export async function startGateway({ storage, env, port = 0, reach }: GatewayOptions = {}): Promise<RunningServer> {
  const used = storage ?? (await migratedStorage());
  const options = { host: "127.0.0.1", port, dataDir: used.dataDir, env: { ...used.env, ...env }, reach };
  const server = await startServer({ ...options, console: "none" });
  return {
    ...server,
    async close() {
      await server.close();
      if (!storage) used.remove();
    },
  };
}
