import { type Logger, pino } from "pino";

export type Log = Logger;

const standardError = pino.destination(2);
let unwritten = "";

function flush(): void {
  if (unwritten) standardError.write(unwritten);
  unwritten = "";
}

process.on("exit", flush);

/** The lines of one turn of the event loop go out together, after its answers. */
function write(line: string): void {
  if (!unwritten) setImmediate(flush);
  unwritten += line;
}

/** JSON lines on standard error, which leaves standard output to what the command says to a person. */
export function createLog(level: string): Log {
  return pino(
    { level, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (label) => ({ level: label }) } },
    { write },
  );
}
