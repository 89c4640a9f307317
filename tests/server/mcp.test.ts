import { describe, expect } from "vitest";
import { notesContract } from "@/examples/notes/contract";
import { Client } from "@/tests/support/client";
import { test } from "@/tests/support/fixtures";
import { connectMcp, connectOlderMcp } from "@/tests/support/mcp";
import { WRITER } from "@/tests/support/notes";

const resource = "notes.note";

describe.each([
  ["the newest client", connectMcp],
  ["the 1.x client", connectOlderMcp],
])("%s", (_, connect) => {
  test("reads, proposes and follows a Plan to its end", async ({ tenant, notes }) => {
    const client = await connect(notes.agent);
    await client.listTools();
    const call = async (name, args) => (await client.callTool({ name, arguments: args })).structuredContent;

    const { resources } = await call("data_catalog", { search: "note" });
    expect(resources[0].resource).toBe(resource);
    expect((await call("data_describe", { resource })).operations.update).toMatchObject({ allowed: true });
    expect((await call("data_query", { resource, limit: 3 })).records).toHaveLength(3);
    const items = [1, 2].map((id) => ({ resource, operation: "update", id, input: { title: `Note ${id}` } }));
    const { plan } = await call("data_mutate_batch", { items });
    expect((await call("plan_list", { approval: "awaiting" })).plans.map(({ id }) => id)).toEqual([plan.id]);
    await tenant.approve(plan);

    expect((await call("plan_status", { plan_id: plan.id, wait_ms: 25_000 })).plan.status).toBe("completed");
    expect((await call("data_detail", { resource, id: "2" })).record.title).toBe("Note 2");
    await client.close();
  });

  test("cancels a Plan, which is then never sent", async ({ tenant, notes }) => {
    const client = await connect(notes.agent);
    const proposal = { resource, operation: "delete", id: "1" };
    const { plan } = (await client.callTool({ name: "data_mutate", arguments: proposal })).structuredContent;

    const cancelled = await client.callTool({ name: "plan_cancel", arguments: { plan_id: plan.id } });

    expect(cancelled.structuredContent.plan).toMatchObject({ approval: "cancelled", status: "failed" });
    await expect(tenant.approve(plan)).rejects.toMatchObject({ code: "already_decided" });
    expect(notes.app.writes()).toEqual([]);
    await client.close();
  });

  test("gets the same JSON as text, as structure and over HTTP, under either spelling", async ({ notes }) => {
    const client = await connect(notes.agent);
    const overHttp = await notes.agent.call("data_detail", { resource, id: "1" });

    for (const name of ["data_detail", "data.detail"]) {
      const result = await client.callTool({ name, arguments: { resource, id: "1" } });
      expect(result.structuredContent).toEqual(overHttp);
      expect(JSON.parse(result.content[0].text)).toEqual(overHttp);
    }
    await client.close();
  });

  test("gets a fault as a result with the path of each issue", async ({ notes }) => {
    const client = await connect(notes.agent);
    await client.listTools();
    const args = { resource, operation: "update", id: "1", input: { title: "", colour: "red" } };

    const { isError, structuredContent } = await client.callTool({ name: "data_mutate", arguments: args });

    expect(isError).toBe(true);
    expect(structuredContent.error).toMatchObject({ status: 422, code: "invalid_input" });
    expect(structuredContent.error.issues.map(({ path }) => path).sort()).toEqual(["/input/colour", "/input/title"]);
    expect((await notes.agent.call("plan_list")).plans).toEqual([]);
    await client.close();
  });

  test("finds the card through the tools that propose, and in no list", async ({ notes }) => {
    const client = await connect(notes.agent);
    const withCard = (await client.listTools()).tools.filter(({ _meta }) => _meta);
    expect(withCard.map(({ name }) => name)).toEqual(["data_mutate", "data_action", "data_mutate_batch"]);

    const [card] = (await client.readResource({ uri: withCard[0]._meta.ui.resourceUri })).contents;
    expect(card).toMatchObject({ mimeType: "text/html;profile=mcp-app", text: expect.stringMatching(/^<!doctype/) });
    expect(card.text).not.toContain(notes.agent.token);
    expect((await client.listResources()).resources).toEqual([]);
    for (const uri of ["ui://countersign/other.html", "countersign://plans/none/words?steps=0"])
      await expect(client.readResource({ uri })).rejects.toMatchObject({ data: { uri } });
    await client.close();
  });

  test("cannot connect with a person's token", async ({ tenant }) => {
    await expect(connect(tenant.owner)).rejects.toThrow(/401|unauthenticated|unauthorized/i);
  });
});

test("the tool list is under 24 KB, and the same with one App or forty", async ({ tenant, notes }) => {
  const keys = Array.from({ length: 40 }, (_, index) => `app${index}`);
  const contractOf = (key) => JSON.parse(JSON.stringify({ ...notesContract, key }).replaceAll('"notes.', `"${key}.`));
  await tenant.apply({
    apps: keys.map(contractOf),
    connections: keys.map((key) => ({ ...notes.configuration.connections[0], name: key, app: key })),
    agents: [{ name: "wide", bindings: Object.fromEntries(keys.map((key) => [key, { crn: tenant.crn(key) }])) }],
  });

  const lists = [];
  for (const agent of [notes.agent, await tenant.agent("wide", { principal: WRITER })]) {
    const client = await connectMcp(agent);
    lists.push((await client.listTools()).tools);
    await client.close();
  }

  expect(lists[1]).toEqual(lists[0]);
  expect(lists[0]).toHaveLength(14);
  expect(Buffer.byteLength(JSON.stringify(lists[0]))).toBeLessThan(24_000);
});

test("every tool has a name and a schema that all clients take", async ({ notes }) => {
  const client = await connectMcp(notes.agent);
  for (const { name, inputSchema } of (await client.listTools()).tools) {
    expect(name).toMatch(/^[\w-]{1,40}$/);
    expect(Object.keys(inputSchema).filter((key) => /^(one|any|all)Of$/.test(key))).toEqual([]);
    expect(JSON.stringify(inputSchema)).not.toMatch(/"\$ref"|"type":\[/);
  }
  await client.close();
});

test("a page of another origin cannot use MCP, even with a token", async ({ notes }) => {
  const ping = { jsonrpc: "2.0", id: 1, method: "ping" };
  const headers = { accept: "application/json, text/event-stream" };
  const from = (origin) => notes.agent.send("POST", "/api/mcp", ping, { ...headers, origin });

  expect((await from(notes.agent.url)).status).toBe(200);
  expect((await from("https://elsewhere.example")).body).toMatchObject({ status: 403, code: "forbidden" });
  expect((await new Client(notes.agent.url).send("POST", "/api/mcp", ping, headers)).status).toBe(401);
});

test.for(["application/json", "*/*", "text/html, application/*;q=0.8"])(
  "a client that accepts only %s gets JSON",
  async (accept, { notes }) => {
    const send = (message) => notes.agent.send("POST", "/api/mcp", message, { accept });
    const ask = (id, method, params?) => ({ jsonrpc: "2.0", id, method, params });
    const hello = { protocolVersion: "2025-03-26", capabilities: {}, clientInfo: { name: "plain", version: "1" } };
    const detail = ask(3, "tools/call", { name: "data_detail", arguments: { resource, id: "1" } });

    const greeted = await send(ask(1, "initialize", hello));
    expect(greeted.headers.get("content-type")).toBe("application/json");
    expect(greeted.body.result.serverInfo.name).toBe("countersign");
    expect((await send({ jsonrpc: "2.0", method: "notifications/initialized" })).status).toBe(202);
    expect((await send(ask(2, "tools/list"))).body.result.tools.length).toBeGreaterThan(10);
    expect((await send(detail)).body.result.structuredContent.record.id).toBe(1);
    expect((await send([ask(4, "ping"), detail])).body.map(({ id }) => id).sort()).toEqual([3, 4]);
  },
);

test("a GET gets the challenge without a token, and 405 with one", async ({ notes }) => {
  const { status, headers } = await new Client(notes.agent.url).send("GET", "/api/mcp");
  expect([status, headers.get("www-authenticate")]).toEqual([401, expect.stringContaining("resource_metadata=")]);
  expect((await notes.agent.send("GET", "/api/mcp")).status).toBe(405);
});
