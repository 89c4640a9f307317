// Runs every suite that this machine can, and says which it cannot. With --skip-nothing, a missing program is a failure.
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

if (missing.length > 0 && process.argv.includes("--skip-nothing")) {
  console.error(missing.join("\n"));
  process.exit(1);
}
if (!findChromium()) run("playwright", "install", "chromium");
process.env.TEST_SERVER_ONCE = "yes";
run("vitest", "run");
run("playwright", "test", "--project=long", "--project=console");
console.log(missing.length > 0 ? `\n${missing.join("\n")}` : "\nEvery suite ran, those on real programs included.");
