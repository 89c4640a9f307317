import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { build, type Plugin } from "esbuild";
import { NODE_FLAGS } from "@/tests/support/node-flags";
import { freePort } from "@/tests/support/programs";
import type { Storage } from "@/tests/support/storage";

/** Bundles the server from its source. The bundle lies within the package, where it finds the dependencies. */
export async function buildServer(plugins: Plugin[] = []) {
  const tools = resolve(import.meta.dirname, "../../.tools");
  mkdirSync(tools, { recursive: true });
  const outdir = mkdtempSync(join(tools, "server-"));
  const entryPoints = { main: join(import.meta.dirname, "instance-main.ts") };
  await build({
    entryPoints,
    outdir,
    plugins,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    packages: "external",
  });
  return { program: join(outdir, "main.js"), remove: () => rmSync(outdir, { recursive: true, force: true }) };
}

/** A server that can be killed, and started again at the same address. */
export class Instance {
  /** The Plans that have stopped at their fault point. */
  readonly parked = new Set<string>();
  #child: ChildProcess | undefined;

  private constructor(
    readonly program: string,
    readonly storage: Pick<Storage, "dataDir" | "env">,
    readonly port: number,
  ) {}

  static async start(program: string, storage: Pick<Storage, "dataDir" | "env">, env = {}): Promise<Instance> {
    const instance = new Instance(program, storage, await freePort());
    await instance.start(env);
    return instance;
  }

  get url(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  start(env = {}): Promise<void> {
    const settings = { ...this.storage.env, ...env, PORT: String(this.port), DATA_DIR: this.storage.dataDir };
    const child = fork(this.program, { env: settings, execArgv: NODE_FLAGS });
    this.#child = child;
    return new Promise((ready, fail) => {
      child.on("message", ({ parked }: { parked?: string }) => (parked ? this.parked.add(parked) : ready()));
      child.on("exit", () => fail(new Error("The server did not start")));
    });
  }

  get isRunning(): boolean {
    return this.#child?.exitCode === null && this.#child.signalCode === null;
  }

  /** SIGSTOP freezes it, as a long pause of its machine would, and SIGCONT lets it go on. */
  signal(name: "SIGSTOP" | "SIGCONT"): void {
    this.#child?.kill(name);
  }

  async kill(): Promise<void> {
    if (this.isRunning && this.#child?.kill("SIGKILL")) await once(this.#child, "exit");
  }
}
