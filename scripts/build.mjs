// Builds the command and the published modules into dist/, and the console into .next/.
import { readFileSync, rmSync } from "node:fs";
import { build } from "esbuild";
import { runBin, runScript } from "./run.mjs";

const shared = {
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20",
  packages: "external",
  logLevel: "warning",
};

const published = Object.values(JSON.parse(readFileSync("package.json", "utf8")).exports)
  .filter((entry) => entry.types)
  .map((entry) => entry.default.replace(/^\.\/dist(.*)\.js$/, "lib$1.ts"));

runScript("generate.mjs");
rmSync("dist", { recursive: true, force: true });
await build({
  ...shared,
  entryPoints: { cli: "lib/cli/main.ts", "import-worker": "lib/catalog/import-worker.ts" },
  outdir: "dist",
  splitting: true,
  chunkNames: "server/[name]-[hash]",
});
await build({
  ...shared,
  entryPoints: published,
  outdir: "dist",
  outbase: "lib",
  splitting: true,
  chunkNames: "shared/[name]-[hash]",
});
runBin("typescript", "tsc", "--project", "tsconfig.published.json");
if (!process.argv.includes("--without-console")) runBin("next", "next", "build");
