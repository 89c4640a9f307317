import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { findRedmine, freePort } from "./programs";
import { Workspace } from "./workspace";

export interface Redmine {
  url: string;
  /** May act as any user with `X-Redmine-Switch-User`. */
  adminKey: string;
  /** Calls Redmine as its administrator and gives the JSON, or null for an empty answer. Throws unless the status is 2xx. */
  api<Answer = unknown>(method: string, path: string, body?: unknown): Promise<Answer>;
  stop(): Promise<void>;
}

/** A throwaway Redmine on loopback, with its default data and the custom fields Customer and Region. */
export async function startRedmine(): Promise<Redmine> {
  const folder = findRedmine();
  if (!folder)
    throw new Error("Redmine was not found. Install Debian's redmine-sqlite and ruby-webrick, or set REDMINE_DIR.");
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const adminKey = randomBytes(20).toString("hex");

  async function api<Answer>(method: string, path: string, body?: unknown) {
    const headers = { "x-redmine-api-key": adminKey, "content-type": "application/json" };
    const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`Redmine answered ${response.status} to ${method} ${path}: ${text}`);
    return JSON.parse(text || "null") as Answer;
  }

  const workspace = new Workspace("redmine");
  try {
    const script = workspace.write("serve.rb", readFileSync(new URL("redmine.rb", import.meta.url), "utf8"));
    await workspace.serve("ruby", ["-Eutf-8", script, folder, String(port), adminKey], {
      isReady: () => api("GET", "/users/current.json").then(() => true),
      stopSignal: "KILL",
    });
  } catch (error) {
    await workspace.remove();
    throw error;
  }
  return { url, adminKey, api, stop: () => workspace.remove() };
}
