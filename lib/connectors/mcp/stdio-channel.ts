import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import {
  deserializeMessage,
  type JSONRPCMessage,
  type RequestOptions,
  type Transport,
} from "@modelcontextprotocol/client";
import { ByteSink } from "@/lib/platform/byte-sink";
import type { Limits } from "@/lib/platform/limits";
import type { StdioServer } from "@/lib/platform/stdio-servers";
import type { Fault } from "@/lib/upstream/faults";
import type { Channel, Dialer, Trip } from "./channel";
import { textForClient, textFromClient } from "./long-integers";

const NEWLINE = 10;
const KEPT_OF_STDERR = 2_000;
/** How long a process has to end after its input is closed, and again after SIGTERM. */
const GRACE_MS = 1_000;

export interface StdioProcess {
  readonly server: StdioServer;
  readonly secret: string | null;
  readonly limits: Limits;
  /** Hears that the process has ended unasked, and the last that it wrote to stderr. */
  died(how: string, stderr: string): void;
}

/**
 * A child process, with one message a line. The library's own transport would hand it more of the environment, read a
 * line of any length, and round long integers.
 */
class StdioChannel implements Channel, Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  readonly transport: Transport = this;
  readonly #process: StdioProcess;
  readonly #trips: Set<Trip>;
  readonly #line = new ByteSink();
  #child: ChildProcessWithoutNullStreams | null = null;
  #ended: Promise<unknown> = Promise.resolve();
  #failure: { fault: Fault; code: string } | null = null;

  constructor(process: StdioProcess, opening: Trip) {
    this.#process = process;
    this.#trips = new Set([opening]);
  }

  async during<Result>(trip: Trip, request: (options: RequestOptions) => Promise<Result>): Promise<Result> {
    if (this.#failure) trip.failure = { ...this.#failure, left: false };
    this.#trips.add(trip);
    try {
      return await request({});
    } finally {
      this.#trips.delete(trip);
    }
  }

  async start(): Promise<void> {
    const { server, secret, died } = this.#process;
    // Without PATH, the command could not be found.
    const env = { PATH: process.env.PATH, ...server.env, ...(secret !== null && { [server.secret_env]: secret }) };
    // In a group of its own, so that what a launcher such as npx starts is stopped with it.
    const child = spawn(server.command, server.args, {
      env: env as unknown as NodeJS.ProcessEnv,
      cwd: server.cwd,
      detached: true,
      windowsHide: true,
    });
    this.#child = child;
    let stderr = "";
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      stderr = (stderr + text).slice(-KEPT_OF_STDERR);
    });
    child.stdout.on("data", (chunk: Buffer) => this.#take(chunk));
    // A broken pipe is followed by the end of the process, which says more.
    child.stdin.on("error", () => {});
    // A helper that outlived it would keep the pipes open.
    child.once("exit", () => this.#signal("SIGKILL"));
    this.#ended = new Promise<string>((resolve) => {
      child.on("error", ({ code }: NodeJS.ErrnoException) => resolve(`its command did not start: ${code}`));
      child.once("close", (status, signal) => resolve(`its process ended with ${signal ?? `status ${status}`}`));
    }).then((how) => {
      if (!this.#failure) died(how, stderr);
      this.#fail("network", how);
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (this.#failure || !this.#child) throw new Error("The process has ended");
    this.#child.stdin.write(`${textFromClient(JSON.stringify(message))}\n`);
  }

  async close(): Promise<void> {
    this.#fail("network", "its process was stopped");
    this.#child?.stdin.end();
    const timers = [
      setTimeout(() => this.#signal("SIGTERM"), GRACE_MS),
      setTimeout(() => this.#signal("SIGKILL"), 2 * GRACE_MS),
    ];
    await this.#ended;
    for (const timer of timers) clearTimeout(timer);
  }

  #take(chunk: Buffer): void {
    const { limits } = this.#process;
    for (let from = 0; from < chunk.length && !this.#failure; ) {
      const end = chunk.indexOf(NEWLINE, from);
      this.#line.add(chunk.subarray(from, end < 0 ? undefined : end));
      if (this.#line.size > limits.answer_bytes) this.#giveUp("too_large");
      else if (end >= 0) this.#read(this.#line.take());
      from = end < 0 ? chunk.length : end + 1;
    }
  }

  #read(line: Buffer): void {
    let message: JSONRPCMessage;
    try {
      message = deserializeMessage(
        textForClient(new TextDecoder("utf-8", { fatal: true }).decode(line), this.#process.limits),
      );
    } catch (error) {
      // Servers also print their logs here.
      if (error instanceof RangeError) this.#giveUp("too_large");
      return;
    }
    this.onmessage?.(message);
  }

  /** Nothing tells whose answer it was, so every request in flight fails. */
  #giveUp(fault: Fault): void {
    this.#fail(fault, "");
    void this.close();
  }

  #fail(fault: Fault, code: string): void {
    if (this.#failure) return;
    this.#failure = { fault, code };
    for (const trip of this.#trips) trip.failure ??= { left: true, fault, code };
    this.onclose?.();
  }

  #signal(signal: NodeJS.Signals): void {
    const pid = this.#child?.pid;
    try {
      if (pid !== undefined) process.kill(process.platform === "win32" ? pid : -pid, signal);
    } catch {
      // It has ended already.
    }
  }
}

export function stdioDialer(process: StdioProcess): Dialer {
  // A process of the older generation may meet the newer one's first request with silence, so that comes second.
  return { negotiations: ["legacy", "auto"], dial: (opening) => new StdioChannel(process, opening) };
}
