import { type Logger, pino } from "pino";
import { isoAt } from "./time";

export type Log = Logger;

/** All that a crash of the machine, or SIGKILL, can lose. */
const GATHER_MS = 20;

const standardError = pino.destination(2);
let unwritten = "";

function flush(): void {
  if (unwritten) standardError.write(unwritten);
  unwritten = "";
}

process.on("exit", flush);

function write(line: string): void {
  if (!unwritten) setTimeout(flush, GATHER_MS).unref();
  unwritten += line;
}

/** JSON lines on standard error, which leaves standard output to what the command says to a person. */
export function createLog(level: string): Log {
  return pino(
    { level, timestamp: () => `,"time":"${isoAt(Date.now())}"`, formatters: { level: (label) => ({ level: label }) } },
    { write },
  );
}
