// Builds the command and the published modules into dist/, and the console into .next/.
import { rmSync } from "node:fs";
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

runScript("generate.mjs");
rmSync("dist", { recursive: true, force: true });
await build({
  ...shared,
  entryPoints: { cli: "lib/cli/main.ts" },
  outdir: "dist",
  splitting: true,
  chunkNames: "server/[name]-[hash]",
});
await build({ ...shared, entryPoints: ["lib/*/index.ts"], outdir: "dist", outbase: "lib" });
runBin("typescript", "tsc", "--project", "tsconfig.published.json");
runBin("next", "next", "build");
