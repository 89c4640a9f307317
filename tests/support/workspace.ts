import { execFile, execFileSync, spawn } from "node:child_process";
import { chownSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

const START_TIMEOUT_MS = 90_000;

/**
 * Runs a server until this shell's input closes, then signals it. The input also closes when the test process is
 * killed, which no exit handler would notice.
 */
const SUPERVISE = `
signal=$1; shift
exec 3<&0
"$@" &
server=$!
{ read -r _ <&3; kill -s "$signal" "$server"; } >/dev/null 2>&1 &
watcher=$!
wait "$server"
kill "$watcher" 2>/dev/null`;

export interface ServeOptions {
  /** Polled until it neither throws nor gives false. */
  isReady(): Promise<boolean>;
  stopSignal: "TERM" | "INT" | "KILL";
}

/** A temporary folder and the programs that run in it. Gitea and PostgreSQL refuse root, so root runs them as nobody. */
export class Workspace {
  readonly folder: string;
  readonly #account: { uid: number; gid: number } | null = process.getuid?.() === 0 ? nobody() : null;
  #stopServer: () => Promise<void> = async () => {};

  constructor(name: string) {
    this.folder = mkdtempSync(join(tmpdir(), `countersign-${name}-`));
    this.#handOver(this.folder);
    process.once("exit", this.#removeFolder);
  }

  write(name: string, text: string): string {
    const path = join(this.folder, name);
    writeFileSync(path, text);
    this.#handOver(path);
    return path;
  }

  /** Runs a program to its end and gives its output. */
  async run(program: string, args: string[]): Promise<string> {
    const { stdout } = await promisify(execFile)(program, args, this.#spawnOptions());
    return stdout.trim();
  }

  /** Starts the workspace's one server, after stopping the one before, and waits until it is ready. */
  async serve(program: string, args: string[], { isReady, stopSignal }: ServeOptions): Promise<void> {
    await this.#stopServer();
    // Detached, so that Ctrl-C cannot end the shell before it has stopped the server.
    const options = { ...this.#spawnOptions(), detached: true };
    const shell = spawn("/bin/sh", ["-c", SUPERVISE, "sh", stopSignal, program, ...args], options);
    let log = "";
    const keep = (output: unknown): void => {
      log = `${log}${output}`.slice(-4_000);
    };
    shell.on("error", keep);
    shell.stdout.on("data", keep);
    shell.stderr.on("data", keep);
    let ended = false;
    const closed = new Promise((resolve) => shell.once("close", resolve)).then(() => {
      ended = true;
    });
    this.#stopServer = async () => {
      shell.stdin.destroy();
      await closed;
    };

    const deadline = Date.now() + START_TIMEOUT_MS;
    while (!(await isReady().catch(() => false))) {
      if (ended || Date.now() > deadline) throw new Error(`${program} did not start:\n${log}`);
      await sleep(100);
    }
  }

  /** Stops the server and deletes the folder. */
  async remove(): Promise<void> {
    await this.#stopServer();
    process.off("exit", this.#removeFolder);
    this.#removeFolder();
  }

  readonly #removeFolder = (): void => rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });

  #handOver(path: string): void {
    if (this.#account) chownSync(path, this.#account.uid, this.#account.gid);
  }

  /** The environment is bare, so that the developer's proxy, PG* and GITEA_* settings play no part. */
  #spawnOptions(): { cwd: string; env: NodeJS.ProcessEnv; uid?: number; gid?: number } {
    const env: NodeJS.ProcessEnv = { PATH: process.env.PATH, HOME: this.folder, LC_ALL: "C", NODE_ENV: "test" };
    return { cwd: this.folder, env, ...this.#account };
  }
}

function nobody(): { uid: number; gid: number } {
  const id = (flag: string): number => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}
