// Builds the command and the published modules into dist/, and the console into .next/, unless they are up to date.
import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { buildCard } from "./build-card.mjs";
import { packEmptyDatabase } from "./pack-empty-database.mjs";
import { runBin, runScript } from "./run.mjs";
import { isUpToDate, markUpToDate, PRISMA_CLIENT } from "./sources.mjs";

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

async function buildModules() {
  runScript("generate.mjs");
  rmSync("dist", { recursive: true, force: true });
  await build({
    ...shared,
    entryPoints: {
      cli: "lib/cli/main.ts",
      "import-worker": "lib/catalog/import-worker.ts",
      "yaml-worker": "lib/apply/yaml-worker.ts",
    },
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
  await buildCard("dist/plan-card.html");
  await packEmptyDatabase("dist/empty-database.json");
  runBin("typescript", "tsc", "--project", "tsconfig.published.json");
  markUpToDate("dist");
}

function buildConsole(folder) {
  // The package tests name the checkout's own build here. It is taken only if every source is the same, byte for byte.
  const built = process.env.TEST_BUILT_CONSOLE;
  if (built && isUpToDate(built)) {
    rmSync(folder, { recursive: true, force: true });
    cpSync(built, folder, { recursive: true, filter: (path) => path !== join(built, "cache") });
    return;
  }
  runBin("next", "next", "build");
  markUpToDate(folder);
}

const consoleFolder = process.env.NEXT_DIST_DIR ?? ".next";
if (!isUpToDate("dist") || !existsSync(PRISMA_CLIENT)) await buildModules();
if (!isUpToDate(consoleFolder) && !process.argv.includes("--without-console")) buildConsole(consoleFolder);
