import { statSync } from "node:fs";
import { join } from "node:path";
import type { Platform } from "@/lib/platform/platform";

/** A file that the embedded database makes once. Some file systems renumber files or keep no birth time, so both count. */
function folderOf({ config }: Platform): string[] {
  if (config.databaseUrl) return [""];
  const { ino, birthtimeNs } = statSync(join(config.dataDir, "database", "PG_VERSION"), { bigint: true });
  return [String(ino), String(birthtimeNs)];
}

/** False for a database that was loaded from a dump, copied as a folder, or declared restored, and for a new one. */
export async function isOriginal(platform: Platform): Promise<boolean> {
  const [row] = await platform.database.unsafe.$queryRaw<{ folder: string }[]>`
    SELECT "folder" FROM "Provenance" WHERE "writtenBy" = xmin::text`;
  const here = folderOf(platform);
  return row?.folder.split(" ").some((part, at) => part === here[at]) ?? false;
}

export async function adoptAsOriginal(platform: Platform): Promise<void> {
  await platform.database.unsafe.$executeRaw`
    INSERT INTO "Provenance" ("id", "writtenBy", "folder")
    VALUES (1, pg_current_xact_id()::xid::text, ${folderOf(platform).join(" ")})
    ON CONFLICT ("id") DO UPDATE SET "writtenBy" = excluded."writtenBy", "folder" = excluded."folder"`;
}
