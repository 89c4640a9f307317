// Packs an empty embedded database into one file, which a first start unpacks. It is made once for each PGlite.
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { gzipSync } from "node:zlib";

const CACHE = "node_modules/.cache/countersign";

async function pack(file) {
  // Optimizing PGlite's code would take longer than running it once.
  setFlagsFromString("--liftoff-only");
  const { PGlite } = await import("@electric-sql/pglite");
  mkdirSync(CACHE, { recursive: true });
  const folder = mkdtempSync(join(CACHE, "database-"));
  await (await PGlite.create(folder)).close();
  const packed = { folders: [], files: [] };
  for (const name of readdirSync(folder, { recursive: true })) {
    const [path, portable] = [join(folder, name), name.replaceAll("\\", "/")];
    if (statSync(path).isDirectory()) packed.folders.push(portable);
    else packed.files.push([portable, gzipSync(readFileSync(path)).toString("base64")]);
  }
  writeFileSync(join(folder, "packed"), JSON.stringify(packed));
  renameSync(join(folder, "packed"), file);
  rmSync(folder, { recursive: true });
}

export async function packEmptyDatabase(file) {
  const { version } = JSON.parse(readFileSync("node_modules/@electric-sql/pglite/package.json", "utf8"));
  const cached = join(CACHE, `empty-database-${version}.json`);
  if (!existsSync(cached)) await pack(cached);
  copyFileSync(cached, file);
}
