import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { readLines, writeLines } from "@/lib/platform/backup/file";

test("a row is read as it was written, whatever its characters and length, and a cut file is refused", async () => {
  const folder = mkdtempSync(join(tmpdir(), "countersign-file-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "backup.gz");
  const read = () => Readable.from(readLines(file)).toArray();
  // The long row spans many chunks, which end inside its characters.
  const lines = ["a\u2028b\u2029c\u0085d\r\ne", "", "é😀€".repeat(50_000), { rows: 3 }];

  await writeLines(file, Readable.from(lines));
  expect(await read()).toEqual(lines);

  writeFileSync(file, readFileSync(file).subarray(0, -20));
  await expect(read()).rejects.toThrow("This is not a whole backup");
});
