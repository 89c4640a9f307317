import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { createEmptyDatabase } from "@/lib/platform/database/embedded/empty-database";
import { migrateStorage } from "./migrate";
import { V8_FLAGS } from "./node-flags";

/** Two embedded databases for servers to copy, one without tables and one migrated. Making either takes seconds. */
export default async function provideEmbedded() {
  if (process.env.TEST_EMBEDDED_TEMPLATES) return;
  for (const flag of V8_FLAGS) setFlagsFromString(flag);
  const folder = mkdtempSync(join(tmpdir(), "countersign-templates-"));
  await createEmptyDatabase(join(folder, "empty"));
  cpSync(join(folder, "empty"), join(folder, "database"), { recursive: true });
  await migrateStorage({ dataDir: folder, env: {} });
  process.env.TEST_EMBEDDED_TEMPLATES = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
