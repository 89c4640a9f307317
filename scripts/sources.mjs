// Tells whether a folder was built from the sources as they are now, so that nothing is built twice.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const FOLDERS = ["app", "components", "examples", "lib", "prisma", "schemas", "scripts"];
const SETTINGS =
  /^(package(-lock)?\.json|tsconfig.*\.json|(next|postcss)\.config\.m?js|(proxy|instrumentation-client)\.ts)$/;
const STAMP = "sources.sha256";

export const PRISMA_CLIENT = join("lib", "platform", "generated");

function digestOfSources() {
  const files = [
    ...readdirSync(".").filter((name) => SETTINGS.test(name)),
    ...FOLDERS.flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name))),
  ].filter((file) => !file.startsWith(PRISMA_CLIENT) && statSync(file).isFile());
  const hash = createHash("sha256");
  for (const file of files.sort()) hash.update(`${file}\0`).update(readFileSync(file)).update("\0");
  return hash.digest("hex");
}

const digest = digestOfSources();

export function isUpToDate(folder) {
  const stamp = join(folder, STAMP);
  return existsSync(stamp) && readFileSync(stamp, "utf8") === digest;
}

export function markUpToDate(folder) {
  writeFileSync(join(folder, STAMP), digest);
}
