import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { findToolbox, freePort } from "./programs";

const id = { name: "id", type: "integer", description: "The customer's id." };
const tier = { name: "tier", type: "string", description: "The customer's tier." };
const statement = (description: string, sql: string, parameters: object[] = []) => ({
  kind: "sqlite-sql",
  source: "shop",
  description,
  statement: sql,
  parameters,
});

const TABLES = [
  "CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, tier TEXT, card TEXT)",
  "CREATE TABLE writes (id INTEGER, tier TEXT)",
  "CREATE TRIGGER logged AFTER UPDATE ON customers BEGIN INSERT INTO writes VALUES (new.id, new.tier); END",
  "INSERT INTO customers VALUES (1, 'Northwind', 'silver', 'card-of-northwind'), (2, 'Contoso', 'bronze', 'card-of-contoso')",
];

/** Google's Toolbox over SQLite, with two customers. `url` offers list_customers, get_customer and update_customer. */
export async function startToolbox() {
  const folder = mkdtempSync(join(tmpdir(), "countersign-toolbox-"));
  const shop = {
    list_customers: statement("Lists the customers.", "SELECT * FROM customers"),
    get_customer: statement("Reads one customer.", "SELECT * FROM customers WHERE id = ?", [id]),
    update_customer: statement("Changes a customer's tier.", "UPDATE customers SET tier = ?2 WHERE id = ?1", [
      id,
      tier,
    ]),
  };
  const configuration = {
    sources: { shop: { kind: "sqlite", database: join(folder, "shop.db") } },
    tools: { ...shop, sql: { kind: "sqlite-execute-sql", source: "shop", description: "Runs a statement." } },
    toolsets: { shop: Object.keys(shop) },
  };
  writeFileSync(join(folder, "tools.yaml"), JSON.stringify(configuration));
  const port = String(await freePort());
  const flags = ["--config", "tools.yaml", "--address", "127.0.0.1", "--port", port, "--disable-version-check"];
  const child = spawn(findToolbox() ?? "toolbox", flags, { cwd: folder, stdio: "ignore" });
  const ended = once(child, "exit");
  const origin = `http://127.0.0.1:${port}`;
  while (!(await fetch(origin).catch(() => null))) {
    if (child.exitCode !== null) throw new Error(`Toolbox ended with ${child.exitCode}`);
    await sleep(100);
  }
  const client = new Client({ name: "someone-else", version: "1" }, { versionNegotiation: { mode: "auto" } });
  await client.connect(new StreamableHTTPClientTransport(new URL(`${origin}/mcp`)));

  /** Runs a statement as someone outside the gateway would. The table `writes` has a row for each update. */
  async function sql(text: string) {
    const { content, isError } = await client.callTool({ name: "sql", arguments: { sql: text } });
    if (isError) throw new Error(JSON.stringify(content));
    return content.map((block) => JSON.parse(block.text));
  }
  for (const text of TABLES) await sql(text);
  return {
    url: `${origin}/mcp/shop`,
    sql,
    async close() {
      await client.close();
      child.kill("SIGKILL");
      await ended;
      rmSync(folder, { recursive: true });
    },
  };
}
