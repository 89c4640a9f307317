import { createInterface } from "node:readline/promises";
import { Writable } from "node:stream";
import { CommandError } from "./exit";

/** Null where no person is there to answer. A secret answer is not echoed. */
export async function ask(question: string, { secret = false } = {}): Promise<string | null> {
  if (!process.stdin.isTTY) return null;
  const output = secret ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stderr;
  const lines = createInterface({ input: process.stdin, output, terminal: true });
  if (secret) process.stderr.write(question);
  try {
    return (await lines.question(question)).trim();
  } catch {
    throw new CommandError("Cancelled. Nothing was changed.");
  } finally {
    lines.close();
    if (secret) process.stderr.write("\n");
  }
}
