import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { findPgBouncer, findTinyproxy, freePort } from "./programs";
import { Workspace } from "./workspace";

async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, "127.0.0.1");
  await once(socket, "connect").finally(() => socket.destroy());
  return true;
}

/** PgBouncer with its default settings, in front of one database. */
export async function startPgBouncer(databaseUrl: string, mode: "session" | "transaction") {
  const workspace = new Workspace("pgbouncer");
  const url = new URL(databaseUrl);
  const port = await freePort();
  const users = workspace.write("users.txt", `"${url.username}" "${url.password}"\n`);
  const settings = [
    `pool_mode = ${mode}`,
    "listen_addr = 127.0.0.1",
    `listen_port = ${port}`,
    "unix_socket_dir =",
    "auth_type = scram-sha-256",
    `auth_file = ${users}`,
  ];
  const file = workspace.write(
    "pgbouncer.ini",
    ["[databases]", `* = host=127.0.0.1 port=${url.port}`, "[pgbouncer]", ...settings, ""].join("\n"),
  );
  await workspace.serve(findPgBouncer() ?? "pgbouncer", [file], {
    isReady: () => isListening(port),
    stopSignal: "KILL",
  });
  url.port = String(port);
  return { url: url.href, stop: () => workspace.remove() };
}

/** Tinyproxy, which wants a password. `requests` gives the first line of each request that it was sent. */
export async function startProxy() {
  const workspace = new Workspace("proxy");
  const port = await freePort();
  const log = join(workspace.folder, "log");
  const file = workspace.write(
    "proxy.conf",
    [`Port ${port}`, "Listen 127.0.0.1", "BasicAuth gateway sesame", `LogFile "${log}"`, "LogLevel Connect", ""].join(
      "\n",
    ),
  );
  await workspace.serve(findTinyproxy() ?? "tinyproxy", ["-d", "-c", file], {
    isReady: () => isListening(port),
    stopSignal: "KILL",
  });
  return {
    url: `http://gateway:sesame@127.0.0.1:${port}`,
    requests: () => [...readFileSync(log, "utf8").matchAll(/Request \(.*?\): (\S+ \S+)/g)].map(([, line]) => line),
    stop: () => workspace.remove(),
  };
}
