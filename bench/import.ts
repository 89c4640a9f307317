// Measures `countersign import` on OpenAPI documents: npm run build, then npx tsx bench/import.ts FILE...
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { load } from "js-yaml";
import { compileContract } from "@/lib/contract/compile/compile";

/** Makes a process print its peak memory, in kB, as its last line. */
const PEAK = `data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))`;

const shapeOf = (path: string): string => path.replace(/\{[^}]*\}/g, "{}").replace(/(\.json|\/)$/, "");

/** A GET on a path and the nearest GET some parameters further. By shape alone, so a few are no list and detail. */
function pairsIn(file: string): string[] {
  const { paths } = load(readFileSync(file, "utf8")) as { paths: Record<string, { get?: object }> };
  const reads = new Set(Object.keys(paths).flatMap((path) => (paths[path]?.get ? shapeOf(path) : [])));
  return [...reads].flatMap((path) => {
    const detail = [1, 2, 3].map((count) => path + "/{}".repeat(count)).find((each) => reads.has(each));
    return detail ? `${path} ${detail}` : [];
  });
}

function measure(file: string): void {
  const command = ["--import", PEAK, "dist/cli.js", "import", file];
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, command, { encoding: "utf8", maxBuffer: 2 ** 30 });
  const seconds = (performance.now() - start) / 1000;
  const compiled = status === 0 ? compileContract(load(stdout)) : null;
  if (!compiled?.ok) throw new Error(`${file} gave no Contract that compiles: ${stderr}`);

  const resources = [...compiled.value.app.resources.values()];
  const found = resources.flatMap(({ operations: { list, detail } }) =>
    list.supported && detail.supported ? `${shapeOf(list.path)} ${shapeOf(detail.path)}` : [],
  );
  const pairs = pairsIn(file);
  const missed = pairs.filter((pair) => !found.includes(pair));
  const megabytes = Math.round(Number(stderr.trim().split("\n").at(-1)) / 1024);
  const coverage = `${pairs.length - missed.length} of ${pairs.length} pairs`;
  console.log(
    `${basename(file)}: ${coverage}, ${resources.length} Resources, ${seconds.toFixed(1)} s, ${megabytes} MB`,
  );
  for (const pair of missed) console.log(`  not a Resource: ${pair}`);
}

process.argv.slice(2).forEach(measure);
