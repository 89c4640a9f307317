import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { NODE_FLAGS } from "./node-flags";
import type { Storage } from "./storage";

/** The built command. `npm test` builds it; after a change of your own, run `npm run build`. */
export const COMMAND: string = resolve(import.meta.dirname, "../../dist/cli.js");

/** Nothing of the developer's own set-up, such as a DATABASE_URL, reaches a command under test. */
function environment(env: Record<string, string> = {}) {
  return { PATH: process.env.PATH, ...env };
}

export function countersign(args: string[], options: { env?: Record<string, string>; cwd?: string } = {}) {
  return new Promise<{ code: number; stdout: string; stderr: string }>((done) => {
    const settings = { cwd: options.cwd, env: environment(options.env), maxBuffer: 2 ** 28 };
    execFile(process.execPath, [...NODE_FLAGS, COMMAND, ...args], settings, (error, stdout, stderr) =>
      done({ code: error ? Number(error.code ?? -1) : 0, stdout, stderr }),
    );
  });
}

export interface ServerProcess {
  url: string;
  pid: number;
  /** All that it has printed. */
  output(): string;
  /** Gives the exit code. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

/** `countersign serve` in a process of its own, console included. */
export async function serve(
  storage: Pick<Storage, "dataDir" | "env">,
  options: { env?: Record<string, string>; flags?: string[]; port?: number; command?: string; cwd?: string } = {},
): Promise<ServerProcess> {
  const args = ["serve", "--port", String(options.port ?? 0), "--data-dir", storage.dataDir, ...(options.flags ?? [])];
  const env = environment({ ...storage.env, ...options.env });
  const child = spawn(process.execPath, [...NODE_FLAGS, options.command ?? COMMAND, ...args], {
    env,
    cwd: options.cwd,
  });
  const exited = once(child, "close");
  let output = "";
  const url = await new Promise<string>((ready, fail) => {
    let isReady = false;
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        output += chunk;
        const found = isReady ? null : /is ready.*?(https?:\/\/[^\s/]+)/s.exec(output)?.[1];
        if (!found) return;
        isReady = true;
        ready(found);
      });
    }
    exited.then(() => fail(new Error(`The server did not start:\n${output}`)), fail);
  });
  return {
    url,
    pid: child.pid as number,
    output: () => output,
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}
