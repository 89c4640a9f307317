import { randomBytes } from "node:crypto";
import { findGitea, freePort } from "./programs";
import { Workspace } from "./workspace";

const ADMIN = "administrator";

export interface Gitea {
  /** The origin. The API is under `/api/v1`. */
  url: string;
  /** Has every scope, and may act as any user with `Sudo`. */
  adminToken: string;
  /** Calls `/api/v1<path>` and gives the JSON, or null for an empty answer. Throws unless the status is 2xx. */
  api<Answer = unknown>(method: string, path: string, body?: unknown, options?: { sudo?: string }): Promise<Answer>;
  /** Makes an ordinary user with the address `<name>@example.com`. */
  createUser(name: string): Promise<void>;
  stop(): Promise<void>;
}

/** A throwaway Gitea on loopback that calls nothing outside. */
export async function startGitea(): Promise<Gitea> {
  const program = findGitea();
  if (!program) throw new Error("Gitea was not found. Install it, or set GITEA_BIN.");
  const workspace = new Workspace("gitea");
  try {
    return await install(program, workspace);
  } catch (error) {
    await workspace.remove();
    throw error;
  }
}

async function install(program: string, workspace: Workspace): Promise<Gitea> {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const config = workspace.write("app.ini", settings(workspace.folder, port, await workspace.run("id", ["-un"])));
  const paths = ["--work-path", workspace.folder, "--config", config];
  const gitea = (...args: string[]): Promise<string> => workspace.run(program, [...paths, ...args]);

  await gitea("migrate");
  const account = ["--username", ADMIN, "--email", `${ADMIN}@example.com`, "--password", randomPassword()];
  await gitea("admin", "user", "create", ...account, "--admin", "--must-change-password=false");
  const token = ["--username", ADMIN, "--scopes", "all", "--raw"];
  const adminToken = await gitea("admin", "user", "generate-access-token", ...token);

  async function api<Answer>(method: string, path: string, body?: unknown, options?: { sudo?: string }) {
    const headers = new Headers({ authorization: `Bearer ${adminToken}`, "content-type": "application/json" });
    if (options?.sudo) headers.set("sudo", options.sudo);
    const response = await fetch(`${url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`Gitea answered ${response.status} to ${method} ${path}: ${text}`);
    return JSON.parse(text || "null") as Answer;
  }

  await workspace.serve(program, [...paths, "web"], {
    isReady: () => api("GET", "/user").then(() => true),
    // Its data is about to be deleted, so a graceful stop would only cost time.
    stopSignal: "KILL",
  });

  return {
    url,
    adminToken,
    api,
    async createUser(username) {
      const email = `${username}@example.com`;
      await api("POST", "/admin/users", { username, email, password: randomPassword(), must_change_password: false });
    },
    stop: () => workspace.remove(),
  };
}

function randomPassword(): string {
  return randomBytes(16).toString("hex");
}

function settings(folder: string, port: number, user: string): string {
  return `
RUN_USER = ${user}
WORK_PATH = ${folder}

[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true

[database]
DB_TYPE = sqlite3
PATH = ${folder}/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 10000

[security]
INSTALL_LOCK = true
DISABLE_WEBHOOKS = true

[repository]
DISABLE_MIGRATIONS = true

[mirror]
ENABLED = false

[actions]
ENABLED = false

[cron.update_checker]
ENABLED = false

[log]
LEVEL = Warn
`;
}
