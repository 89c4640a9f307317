import { createReadStream, createWriteStream, renameSync, rmSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import { z } from "zod";
import { StartupError } from "@/lib/platform/startup-error";

/** A backup is gzipped JSON lines: a header, each table followed by its rows, and an end that counts them. */
const lineSchema = z.union([
  /** One row, as PostgreSQL spells it. */
  z.string(),
  z.object({ table: z.string(), columns: z.array(z.string()) }),
  z.object({
    countersign_backup: z.literal(1),
    version: z.string(),
    created_at: z.string(),
    migrations: z.array(z.string()),
  }),
  z.object({ rows: z.number() }),
]);
export type Line = z.output<typeof lineSchema>;

/** The file appears whole or not at all. It holds the records in Plans, so only its owner may read it. */
export async function writeLines(file: string, lines: AsyncIterable<Line>): Promise<void> {
  const draft = `${file}.partial`;
  async function* texts(): AsyncIterable<string> {
    for await (const line of lines) yield `${JSON.stringify(line)}\n`;
  }
  try {
    await pipeline(texts, createGzip(), createWriteStream(draft, { mode: 0o600, flush: true }));
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    const { code, path } = error as NodeJS.ErrnoException;
    throw path || code === "ENOSPC"
      ? new StartupError(`${file}: Cannot write it (${code}). Choose another place.`)
      : error;
  }
}

export function damaged(file: string): StartupError {
  const cure = "Give a file that `countersign backup` wrote, as it was written.";
  return new StartupError(
    `${file}: This is not a whole backup that this Countersign can read. ${cure} Nothing was changed.`,
  );
}

/** Node 24's `readline` also ends a line at U+2028 and U+2029, which JSON leaves as they are inside a string. */
async function* splitAtNewlines(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let begun = "";
  for await (const chunk of chunks) {
    const texts = chunk.split("\n");
    texts[0] = begun + texts[0];
    begun = texts.pop() ?? "";
    yield* texts;
  }
  if (begun) yield begun;
}

export async function* readLines(file: string): AsyncGenerator<Line> {
  const input = createGunzip();
  // A fault of either stream reaches the loop below through `input`.
  pipeline(createReadStream(file), input).catch(() => {});
  try {
    for await (const text of splitAtNewlines(input.setEncoding("utf8"))) yield lineSchema.parse(JSON.parse(text));
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    throw syscall ? new StartupError(`${file}: Cannot read it (${code}). Check the path.`) : damaged(file);
  }
}
