// Runs the server's suites and the browser's tests of a review, and says what it left out. With --skip-nothing it runs all
// of the browser's tests and more on both databases, and a missing program is a failure.
import { spawnSync } from "node:child_process";
import {
  findChromium,
  findGitea,
  findPgBouncer,
  findPostgres,
  findRedmine,
  findTinyproxy,
  findToolbox,
} from "@/tests/support/programs";
import provideEmbedded from "@/tests/support/provide-embedded";

function run(...command: string[]): void {
  const { status } = spawnSync("npx", command, { stdio: "inherit", shell: process.platform === "win32" });
  if (status !== 0) process.exit(status ?? 1);
}

const missing = [
  !findPostgres() &&
    "The PostgreSQL tests were NOT run: there is no initdb. Install PostgreSQL 15 or newer, or set POSTGRES_BIN.",
  !findGitea() && "The Gitea tests were NOT run: there is no gitea. Install Gitea 1.25, or set GITEA_BIN.",
  !findRedmine() &&
    "The Redmine test was NOT run: there is no Redmine. Install Debian's redmine-sqlite, redmine and ruby-webrick, or set REDMINE_DIR.",
  !findToolbox() &&
    "The Toolbox test was NOT run: there is no toolbox. Install Google's MCP Toolbox 1.12, and set TOOLBOX_BIN.",
  !(findPgBouncer() && findTinyproxy()) &&
    "The test of a company's network was NOT run. Install Debian's pgbouncer and tinyproxy-bin.",
].filter((line) => line !== false);

const skipsNothing = process.argv.includes("--skip-nothing");
if (missing.length > 0 && skipsNothing) {
  console.error(missing.join("\n"));
  process.exit(1);
}
if (!findChromium()) run("playwright", "install", "chromium");
process.env.TEST_ON_BOTH = skipsNothing ? "promises" : "main-job";
// Made here, the templates serve both runners.
const removeTemplates = await provideEmbedded();
process.on("exit", () => removeTemplates?.());
run("vitest", "run");
if (skipsNothing) {
  run("playwright", "test", "--project=long", "--project=console");
  console.log("\nEvery suite ran, those on real programs included.");
} else {
  run("playwright", "test", "--project=console", "e2e/review.spec.ts", "e2e/gitea/main-job.spec.ts");
  const rest =
    "Of the browser's tests, only those of a review ran. `npm run test:browser` runs them all, and `npm test -- --skip-nothing` all that CI does.";
  console.log(`\n${[...missing, rest].join("\n")}`);
}
