import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { PGlite } from "@electric-sql/pglite";
import pLimit from "p-limit";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";

/** Written by the build, because PGlite takes over 700 MB of memory to make a database. */
const PACKED = join(PACKAGE_ROOT, "dist", "empty-database.json");

type Packed = { folders: string[]; files: [path: string, gzippedInBase64: string][] };

async function unpack(into: string): Promise<void> {
  const { folders, files }: Packed = JSON.parse(readFileSync(PACKED, "utf8"));
  for (const folder of folders) mkdirSync(join(into, folder), { recursive: true });
  const turns = pLimit(8);
  const writes = files.map(([path, content]) =>
    turns(() => writeFile(join(into, path), gunzipSync(Buffer.from(content, "base64")), { flush: true })),
  );
  // None may still be writing when a failure is cleared away.
  await Promise.allSettled(writes);
  await Promise.all(writes);
}

/** Made aside and then moved, so that a first start that is cut short leaves no half-made database. */
export async function createEmptyDatabase(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  rmSync(draft, { recursive: true, force: true });
  try {
    // `npm run dev` needs no build.
    await (existsSync(PACKED) ? unpack(draft) : (await PGlite.create(draft)).close());
    renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
