import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect } from "vitest";
import { readStdioServers } from "@/lib/platform/stdio-servers";
import { testWith } from "@/tests/support/own-gateway";
import { CLERK, connectServer, SHOP_TOKEN, ship, shopContract } from "./shop";

const folder = mkdtempSync(join(tmpdir(), "countersign-stdio-"));
afterAll(() => rmSync(folder, { recursive: true }));

function fileOf(text: string): string {
  writeFileSync(join(folder, "servers.json"), text);
  return join(folder, "servers.json");
}

const shop = {
  command: process.execPath,
  args: [join(import.meta.dirname, "stdio-server.mjs")],
  env: { REGION: "north" },
  secret_env: "SHOP_KEY",
  tenants: ["*"],
};
const mcpServers = {
  shop,
  twin: shop,
  theirs: { ...shop, tenants: ["acme"] },
  broken: { command: "no-such-program", tenants: ["*"] },
};
const test = testWith(() => ({
  COUNTERSIGN_MCP_SERVERS: fileOf(`\uFEFF${JSON.stringify({ mcpServers }, null, 2).replaceAll("\n", "\r\n")}`),
  COUNTERSIGN_LIMIT_SERVER_IDLE_SECONDS: "3",
}));

const pins = ["report", "ship"].map((name) => ({ name, input_schema: { type: "object" } }));
const contract = { ...shopContract(pins), resources: [] };
contract.tools[0].input_schema = { type: "object", properties: { to: { type: "string" } } };
const report = async (agent) => (await agent.call("data_preview", { resource: "shop.tool", action: "report" })).result;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test("a process belongs to one Connection, gets its secret and no more, and stops when idle", async ({
  tenant,
  other,
}) => {
  const { agent } = await connectServer(tenant, contract, { base_url: "stdio:shop" });
  const theirs = await connectServer(other.tenant, contract, {
    base_url: "stdio:shop",
    secret: { type: "header", name: "NODE_OPTIONS", token: "other" },
  });
  const [first, second, their] = await Promise.all([report(agent), report(agent), report(theirs.agent)]);
  expect(first).toEqual({
    pid: second.pid,
    env: { PATH: process.env.PATH, REGION: "north", SHOP_KEY: "[redacted]" },
    secretLength: SHOP_TOKEN.length,
  });
  expect(their).toMatchObject({ env: first.env, secretLength: 5 });
  expect(their.pid).not.toBe(first.pid);
  await expect.poll(() => isRunning(first.pid)).toBe(false);
});

test("a process that dies or says too much leaves its write unknown, and is started again", async ({ tenant }) => {
  const { agent, run } = await connectServer(tenant, contract, { base_url: "stdio:shop" });
  const { pid } = await report(agent);
  const detail = (words: string) => ({ status: "unknown", error: { detail: expect.stringContaining(words) } });
  expect(await run({ ...ship, input: { to: "nowhere" } })).toMatchObject(detail("ended with status 3"));
  expect(await run({ ...ship, input: { to: "everywhere" } })).toMatchObject(detail("past the limit"));
  expect(await run(ship)).toMatchObject({ status: "succeeded" });
  expect((await report(agent)).pid).not.toBe(pid);
});

test("a new secret gets a new process", async ({ tenant }) => {
  const { agent } = await connectServer(tenant, contract, { base_url: "stdio:shop" });
  await report(agent);
  await tenant.apply({
    connections: [{ name: "shop", app: "shop", base_url: "stdio:shop", secret: { type: "bearer", token: "rotated" } }],
  });
  expect(await report(agent)).toMatchObject({ secretLength: 7 });
});

test("a command that does not start is named as the cause", async ({ tenant }) => {
  const { agent } = await connectServer(tenant, contract, { base_url: "stdio:broken" });
  await expect(report(agent)).rejects.toMatchObject({
    code: "app_error",
    detail: expect.stringContaining("did not start: ENOENT"),
  });
});

test("a tenant can name only the servers that the operator gave it", async ({ tenant, notes }) => {
  await connectServer(tenant, contract, { base_url: "stdio:shop" });
  const faultOf = async (connection: object) =>
    (await tenant.owner.send("POST", "/apply", { connections: [{ name: "second", app: "shop", ...connection }] })).body
      .issues[0];
  const unknown = await faultOf({ base_url: "stdio:sh" });
  expect(unknown).toMatchObject({
    path: "/connections/0/base_url",
    message: expect.stringContaining("no stdio server"),
  });
  expect((await faultOf({ base_url: "stdio:theirs" })).message).toContain("no stdio server");
  for (const base_url of ["stdio:shop --flag", "stdio:/bin/sh", "stdio:"])
    expect((await faultOf({ base_url })).path).toBe("/connections/0/base_url");
  expect((await faultOf({ base_url: "stdio:shop", command: "sh" })).path).toBe("/connections/0/command");
  expect((await faultOf({ base_url: "stdio:shop", headers: { "X-User": CLERK } })).path).toBe("/connections/0/headers");
  expect((await faultOf({ base_url: "stdio:shop", app: notes.configuration.apps[0].key })).message).toContain(
    "Only an MCP server",
  );
  expect((await faultOf({ name: "shop", base_url: "stdio:twin" })).path).toBe("/connections/0/secret");
});

test.for([
  ["{", "cannot be read as one"],
  ['{"mcpServers": {"shop": {"command": "node"}}}', "/mcpServers/shop/tenants: List the slugs"],
  ['{"mcpServers": {"my shop": {"command": "node", "tenants": []}}}', 'Name "my shop" with letters'],
])("a faulty file of servers stops the start: %s", ([text, words]) => {
  expect(() => readStdioServers(fileOf(text))).toThrow(words);
});
