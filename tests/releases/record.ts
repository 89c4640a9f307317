// Makes the fixtures of a release from a built checkout of it: npx tsx tests/releases/record.ts CHECKOUT
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { killServer } from "./kill-server";
import { fileOf, writeStored } from "./stored";

if (!process.argv[2]) throw new Error("Name the folder in which the release is checked out and built.");
const checkout = realpathSync(process.argv[2]);
const { version } = JSON.parse(readFileSync(join(checkout, "package.json"), "utf8"));
mkdirSync(fileOf(version, ""), { recursive: true });

// What a release left is never made again.
if (!existsSync(fileOf(version, "killed-server.json.gz"))) writeStored(version, await killServer(checkout));
if (!existsSync(fileOf(version, "surface.yaml"))) {
  const args = ["--import", "tsx", join(import.meta.dirname, "print-surface.ts"), checkout];
  const env = { TSX_TSCONFIG_PATH: join(checkout, "tsconfig.json") };
  writeFileSync(fileOf(version, "surface.yaml"), execFileSync(process.execPath, args, { env }));
  execFileSync("npx", ["biome", "format", "--write", fileOf(version, "surface.yaml")], { stdio: "inherit" });
}
