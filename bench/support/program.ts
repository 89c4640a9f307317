import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "@/tests/support/programs";
import type { Bench } from "./bench";

export const ROOT: string = resolve(import.meta.dirname, "../..");

const START_MS = 180_000;
/** Linux counts CPU time in hundredths of a second. */
const MS_PER_TICK = 10;

export interface Program {
  readonly url: string;
  cpuMs(): number;
  residentMb(): { now: number; peak: number };
  stop(): Promise<void>;
}

export function temporaryFolder(bench: Bench): string {
  const folder = mkdtempSync(join(tmpdir(), "countersign-bench-"));
  bench.defer(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A server in a process of its own, by default one of Node, which logs to a file. It is ready once `readyPath` answers 200. */
export async function startProgram(
  bench: Bench,
  argsFor: (port: string) => string[],
  { readyPath, env, command = process.execPath }: { readyPath: string; env?: Record<string, string>; command?: string },
): Promise<Program> {
  const port = String(await freePort());
  const url = `http://127.0.0.1:${port}`;
  const logFile = join(temporaryFolder(bench), "log");
  const log = openSync(logFile, "a");
  const child = spawn(command, argsFor(port), {
    cwd: ROOT,
    env: { PATH: process.env.PATH, NODE_ENV: "production", ...env },
    stdio: ["ignore", log, log],
  });
  closeSync(log);
  const exited = once(child, "exit");
  const stop = async (): Promise<void> => {
    child.kill();
    await exited;
  };
  bench.defer(stop);

  const deadline = Date.now() + START_MS;
  while (!(await fetch(url + readyPath).catch(() => null))?.ok) {
    if (child.exitCode !== null || Date.now() > deadline)
      throw new Error(`${argsFor(port).join(" ")} did not start:\n${readFileSync(logFile, "utf8")}`);
    await sleep(100);
  }
  const proc = (file: string): string => readFileSync(`/proc/${child.pid}/${file}`, "utf8");
  const megabytes = (name: string): number => Number(new RegExp(`${name}:\\s+(\\d+)`).exec(proc("status"))?.[1]) / 1024;
  return {
    url,
    stop,
    cpuMs() {
      const [user, system] = proc("stat").split(" ").slice(13, 15);
      return (Number(user) + Number(system)) * MS_PER_TICK;
    },
    residentMb: () => ({ now: megabytes("VmRSS"), peak: megabytes("VmHWM") }),
  };
}

/** One of bench/programs. */
export function startScript(bench: Bench, name: string, ...args: string[]): Promise<Program> {
  const argsFor = (port: string): string[] => ["--import", "tsx", `bench/programs/${name}.ts`, port, ...args];
  return startProgram(bench, argsFor, { readyPath: "/things/1" });
}
