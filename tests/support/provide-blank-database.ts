import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";

/** An embedded database with no tables, for each server to copy. */
export default async function provideBlankDatabase() {
  const folder = mkdtempSync(join(tmpdir(), "countersign-blank-"));
  await (await PGlite.create(folder)).close();
  process.env.TEST_BLANK_DATABASE = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
