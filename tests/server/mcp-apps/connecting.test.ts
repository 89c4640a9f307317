import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { parse } from "yaml";
import { applyCorrections } from "@/lib/importer/correction";
import { countersign } from "@/tests/support/command";
import { test } from "@/tests/support/fixtures";
import { textResult } from "@/tests/support/mcp-server";
import { OWNER } from "@/tests/support/tenant";
import { schemaOf, startWidgets, WIDGET } from "./widgets";

async function widgetsFor(idField?: string) {
  const server = await startWidgets(idField);
  onTestFinished(server.close);
  return server;
}

async function importOf(tenant, server, choices = {}) {
  const connection = { base_url: server.url, secret: null };
  const listed = await tenant.owner.post("/contracts/list-tools", connection);
  const { contract_json } = await tenant.owner.post("/contracts/import-mcp", { ...listed, ...choices });
  return { ...connection, contract_json };
}

test("countersign import --mcp needs no gateway, calls no tool, and keeps edits", async () => {
  const server = await widgetsFor();
  server.demandToken("t0ken-of-acme");
  server.change("send_mail", { description: "Sends as t0ken-of-acme." });
  const cwd = mkdtempSync(join(tmpdir(), "import-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const run = (secret, ...flags) =>
    countersign(["import", "--mcp", server.url, ...flags], { cwd, env: { COUNTERSIGN_APP_SECRET: secret } });

  const [refused, first] = await Promise.all([run("wrong"), run("t0ken-of-acme", "--key", "parts")]);
  expect(refused).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("credential") });
  expect(first.stderr).toMatch(/Guessed to be read-only.*get_widget.*"parts". Resources: 1. Actions: 0. Tools: 1./s);
  expect(first.stdout).not.toContain("t0ken");

  const edited = parse(first.stdout);
  edited.resources[0].descriptor.fields.name = { hidden: true };
  writeFileSync(join(cwd, "parts.json"), JSON.stringify(edited));
  server.change("send_mail", { annotations: { readOnlyHint: true } });
  server.tools.push({ name: "ping", inputSchema: schemaOf() });
  const again = await run("t0ken-of-acme", "--into", "parts.json", "--format", "json");

  const { resources, tools } = JSON.parse(again.stdout);
  expect(resources[0].descriptor.fields.name).toEqual({ hidden: true });
  expect(tools.map(({ key, effect }) => [key, effect])).toEqual([
    ["send_mail", undefined],
    ["ping", undefined],
  ]);
  expect(server.called()).toEqual([]);
});

test("import and connect say what is missing from their flags", async () => {
  const uses = [
    ["import"],
    ["import", "--mcp", "stdio:files"],
    ["connect", "--mcp"],
    ["connect", "http://127.0.0.1:9"],
  ];
  for (const ended of await Promise.all(uses.map((each) => countersign(each))))
    expect(ended).toMatchObject({ code: 2, stderr: expect.stringContaining("--mcp") });
});

test("countersign connect --mcp gives an agent a Resource whose writes are diffs", async ({ tenant }) => {
  const server = await widgetsFor();
  server.demandToken("t0ken");
  const env = { COUNTERSIGN_TOKEN: tenant.owner.token ?? "", COUNTERSIGN_APP_SECRET: "t0ken" };

  const { code, stderr } = await countersign(
    ["connect", "--mcp", server.url, "--url", tenant.url, "--tenant", tenant.slug],
    { env },
  );

  expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringMatching(/Guessed to be.*widget: Bolt, Nut/s) });
  const agent = await tenant.agent("assistant", { principal: OWNER });
  expect((await agent.call("data_detail", { ...WIDGET, id: "2" })).record).toEqual({ id: 2, name: "Nut" });
  const { plan } = await agent.call("data_mutate", { ...WIDGET, operation: "update", id: "2", input: { name: "Pin" } });
  expect(plan.steps[0].changes).toEqual([{ field: "name", before: "Nut", after: "Pin" }]);
  const mail = await agent.call("data_action", { resource: "acme.tool", action: "send_mail", input: { to: "a" } });
  expect(mail.plan.approval).toBe("awaiting");
  expect(new Set(server.called())).toEqual(new Set(["list_widgets", "get_widget"]));
});

test("the test read finds which field of an undescribed record is its id", async ({ tenant }) => {
  const given = await importOf(tenant, await widgetsFor("number"));

  const { results } = await tenant.owner.post("/contracts/test", given);

  expect(results).toMatchObject([{ outcome: "read", records: [{ id: "1", label: "Bolt" }, { id: "2" }] }]);
  const contract_json = JSON.stringify(applyCorrections(JSON.parse(given.contract_json), results[0].corrections));
  await tenant.owner.post("/connect", { ...given, contract_json, writable: ["widget"], agent: "assistant" });
  const agent = await tenant.agent("assistant", { principal: OWNER });
  expect((await agent.call("data_detail", { ...WIDGET, id: "2" })).record).toEqual({ number: 2, name: "Nut" });
});

test("the test read calls only a list or a detail, and says when it has read no record", async ({ tenant }) => {
  const server = await widgetsFor();
  const resources = [{ key: "part", detail: { tool: "get_widget" }, update: { tool: "update_widget" } }];
  const given = await importOf(tenant, server, { read_only: ["get_widget", "list_widgets"], resources });
  const tried = async (more = {}) => (await tenant.owner.post("/contracts/test", { ...given, ...more })).results;

  expect(await tried()).toMatchObject([
    { resource: "part", outcome: "skipped" },
    { resource: "tool", outcome: "read", message: "The server listed its tools. None was called." },
  ]);
  expect(server.called()).toEqual([]);
  expect(await tried({ ids: { part: "2" } })).toMatchObject([{ outcome: "read", records: [{ label: "Nut" }] }]);
  expect(await tried({ ids: { part: "9" } })).toMatchObject([
    { outcome: "failed", message: expect.stringContaining("No such widget") },
  ]);
  await expect(tried({ timeout_ms: 2 ** 40 })).rejects.toMatchObject({ issues: [{ path: "/timeout_ms" }] });
  server.demandToken("t0ken");
  expect(await tried()).toMatchObject([{ outcome: "skipped" }, { outcome: "failed" }]);
});

test("the test read takes prose for a record's text, and never JSON", async ({ tenant }) => {
  const server = await widgetsFor();
  const given = await importOf(tenant, server);
  async function triedWith(answer) {
    server.change("get_widget", { run: () => textResult(answer) });
    return (await tenant.owner.post("/contracts/test", given)).results[0];
  }

  expect((await triedWith("A bolt of steel")).corrections[0].edits).toEqual([
    { path: ["operations", "detail", "mcp"], value: { result: "text", text_field: "name" } },
  ]);
  expect(await triedWith(server.widgets)).toMatchObject({ outcome: "failed", corrections: [] });
});

test("no tool is paired as a read unless it is confirmed, and no stdio server runs unless it is offered", async ({
  tenant,
}) => {
  const resources = [{ key: "widget", list: { tool: "list_widgets" } }];
  await expect(importOf(tenant, await widgetsFor(), { read_only: [], resources })).rejects.toMatchObject({
    issues: [{ path: "/resources/0/list/tool" }],
  });
  expect(await tenant.owner.get("/stdio-servers")).toEqual({ servers: [] });
  await expect(importOf(tenant, { url: "stdio:files" })).rejects.toMatchObject({
    detail: expect.stringContaining("COUNTERSIGN_MCP_SERVERS"),
  });
});

test("an App that is saved before its tools are known is finished through its Connection, once", async ({ tenant }) => {
  const server = await widgetsFor();
  server.demandToken("t0ken");
  const { owner } = tenant;
  const setup = { key: "acme", base_url: server.url, secret: { type: "bearer", token: "t0ken" } };
  await owner.post("/setups", setup);
  await expect(owner.post("/setups", setup)).rejects.toMatchObject({ issues: [{ path: "/key" }] });
  expect((await owner.get("/apps/acme")).app.awaits_tools).toBe(true);

  const [{ server_json }] = (await owner.post("/apps/acme/pins/compare")).listings;
  const { contract_json } = await owner.post("/contracts/import-mcp", { server_json, key: "acme" });
  expect((await owner.post("/apps/acme/setup/test", { contract_json })).results).toMatchObject([{ outcome: "read" }]);
  const access = { contract_json, writable: [], agent: "assistant" };
  await owner.post("/apps/acme/setup/finish", access);

  const agent = await tenant.agent("assistant", { principal: OWNER });
  expect((await agent.call("data_query", WIDGET)).records).toHaveLength(2);
  await expect(owner.post("/apps/acme/setup/finish", access)).rejects.toMatchObject({ code: "already_exists" });
  await expect(owner.post("/apps/acme/setup/test", { contract_json })).rejects.toMatchObject({
    code: "already_exists",
  });
});
