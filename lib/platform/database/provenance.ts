import { statSync } from "node:fs";
import { join } from "node:path";
import type { Platform } from "@/lib/platform/platform";

/**
 * Tells the embedded database's folder from a copy of it, by a file that is made once. On Linux no copy keeps a birth
 * time, while a copy may get the number of a deleted file and some mounts renumber theirs. Elsewhere both must agree.
 */
function folderOf({ config }: Platform): string {
  if (config.databaseUrl) return "";
  const { ino, birthtimeNs } = statSync(join(config.dataDir, "database", "PG_VERSION"), { bigint: true });
  return process.platform === "linux" && birthtimeNs > 0 ? String(birthtimeNs) : `${ino} ${birthtimeNs}`;
}

/** False for a database that was loaded from a dump, copied as a folder, or declared restored, and for a new one. */
export async function isOriginal(platform: Platform): Promise<boolean> {
  const [row] = await platform.database.unsafe.$queryRaw<{ folder: string }[]>`
    SELECT "folder" FROM "Provenance" WHERE "writtenBy" = xmin::text`;
  return row?.folder === folderOf(platform);
}

export async function adoptAsOriginal(platform: Platform): Promise<void> {
  await platform.database.unsafe.$executeRaw`
    INSERT INTO "Provenance" ("id", "writtenBy", "folder")
    VALUES (1, pg_current_xact_id()::xid::text, ${folderOf(platform)})
    ON CONFLICT ("id") DO UPDATE SET "writtenBy" = excluded."writtenBy", "folder" = excluded."folder"`;
}
