import { existsSync } from "node:fs";
import { cpus, loadavg, totalmem } from "node:os";
import { join, resolve } from "node:path";
import { Argument, Command, Option } from "commander";
import { approval } from "./measures/approval";
import { calls } from "./measures/calls";
import { gitea } from "./measures/gitea";
import { http } from "./measures/http";
import { mcp } from "./measures/mcp";
import { mcpApp } from "./measures/mcp-app";
import { memory } from "./measures/memory";
import { review } from "./measures/review";
import { scale } from "./measures/scale";
import { storage } from "./measures/storage";
import { strain } from "./measures/strain";
import { DATABASES, type DatabaseKind, type Measure } from "./support/bench";
import { ROOT } from "./support/program";

const MEASURES: Record<string, Measure> = {
  http,
  mcp,
  "mcp-app": mcpApp,
  calls,
  approval,
  gitea,
  scale,
  review,
  storage,
  strain,
  memory,
};

type Flags = { database?: DatabaseKind; quick?: boolean; profile?: string };

/** Prints the figures as rows of a Markdown table, and tells whether each answer was right and each target met. */
async function run(name: string, measure: Measure, database: DatabaseKind, flags: Flags): Promise<boolean> {
  const cleanUps: (() => unknown)[] = [];
  const profiles = flags.profile && resolve(flags.profile, `${name}-${database}`);
  try {
    const figures = await measure({
      database,
      quick: flags.quick ?? false,
      profiles,
      defer: (one) => cleanUps.push(one),
    });
    for (const { what, value, target } of figures) {
      const verdict = target ? `${target.text}: ${target.isMet ? "met" : "MISSED"}` : "";
      console.log(`| ${name} | ${database} | ${what} | ${value} | ${verdict} |`);
    }
    return figures.every(({ target }) => target?.isMet !== false);
  } catch (error) {
    console.error(`${name} on ${database} failed:`, error);
    return false;
  } finally {
    for (const cleanUp of cleanUps.toReversed()) await cleanUp();
  }
}

const program = new Command("npm run bench --")
  .description(
    "Measures the built server beside its peers. It exits with 1 if an answer is wrong or a target is missed.",
  )
  .addArgument(new Argument("[measures...]", "all, if none is named").choices(Object.keys(MEASURES)))
  .addOption(new Option("--database <kind>", "only this one").choices(DATABASES))
  .option("--quick", "fewer and shorter rounds, and less data")
  .option("--profile <folder>", "write the gateway's CPU profiles there")
  .action(async (named: string[], flags: Flags) => {
    if (process.platform !== "linux") program.error("The bench reads CPU time and memory from /proc. Run it on Linux.");
    if (!existsSync(join(ROOT, ".next/BUILD_ID"))) program.error("There is no build. Run `npm run build` first.");
    const memory = `${Math.round(totalmem() / 2 ** 30)} GB`;
    console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, ${memory}, load ${loadavg()[0]}\n`);
    console.log("| Measure | Database | What | Figure | Target |\n|---|---|---|---|---|");
    const databases = flags.database ? [flags.database] : DATABASES;
    const results: boolean[] = [];
    for (const [name, measure] of Object.entries(MEASURES)) {
      if (named.length > 0 && !named.includes(name)) continue;
      // Memory does not depend on the share of the CPU, so the two long loads run side by side.
      if (name === "memory")
        results.push(...(await Promise.all(databases.map((one) => run(name, measure, one, flags)))));
      else for (const database of databases) results.push(await run(name, measure, database, flags));
    }
    process.exitCode = results.every(Boolean) ? 0 : 1;
  });

await program.parseAsync();
