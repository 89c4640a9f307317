import { once } from "node:events";
import { accessSync, constants, existsSync, readdirSync, statSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { delimiter, join, resolve } from "node:path";

const TOOLS = resolve(import.meta.dirname, "../../.tools");
const DEBIAN_POSTGRES = "/usr/lib/postgresql";
const DEBIAN_REDMINE = "/usr/share/redmine";

/** The `gitea` executable, or null. */
export function findGitea(): string | null {
  return find("GITEA_BIN", ["gitea"], [join(TOOLS, "gitea/bin")]);
}

/** Google's MCP Toolbox, or null. Other programs have its name, so PATH is not searched. */
export function findToolbox(): string | null {
  const installed = join(TOOLS, "toolbox/node_modules/@toolbox-sdk/server-linux-x64/bin/toolbox");
  if (process.env.TOOLBOX_BIN) return find("TOOLBOX_BIN", ["toolbox"], []);
  return isExecutable(installed) ? installed : null;
}

/** The `postgres` executable, or null. */
export function findPostgres(): string | null {
  const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : [];
  const newestFirst = versions.sort((a, b) => Number(b) - Number(a));
  const folders = newestFirst.map((version) => join(DEBIAN_POSTGRES, version, "bin"));
  return find("POSTGRES_BIN", ["postgres"], folders);
}

/** A Chromium or Chrome executable, or null. The headless shell comes first, because it takes a fifth less CPU. */
export function findChromium(): string | null {
  return find("CHROMIUM_BIN", ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"], []);
}

export function findPgBouncer(): string | null {
  return find("PGBOUNCER_BIN", ["pgbouncer"], ["/usr/sbin"]);
}

export function findTinyproxy(): string | null {
  return find("TINYPROXY_BIN", ["tinyproxy"], []);
}

/** The folder of Debian's Redmine, or null. */
export function findRedmine(): string | null {
  const setting = process.env.REDMINE_DIR;
  const folder = resolve(setting || DEBIAN_REDMINE);
  if (existsSync(join(folder, "config/application.rb"))) return folder;
  if (setting) throw new Error(`REDMINE_DIR is ${setting}, which holds no Redmine.`);
  return null;
}

/** A loopback port that was free a moment ago, for a program that cannot be told to pick its own. */
export async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** The variable names the executable or its folder. A wrong one throws, or tests would be left out in silence. */
function find(variable: string, names: string[], usualFolders: string[]): string | null {
  const within = (folder: string): string[] => names.map((name) => resolve(folder, name));
  const setting = process.env[variable];
  if (!setting) {
    const path = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
    return [...path, ...usualFolders].flatMap(within).find(isExecutable) ?? null;
  }
  const program = [resolve(setting), ...within(setting)].find(isExecutable);
  if (!program) throw new Error(`${variable} is ${setting}, which is neither ${names[0]} nor a folder that holds it.`);
  return program;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
