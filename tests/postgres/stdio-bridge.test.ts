import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as FirstClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as FirstTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished } from "vitest";
import { COMMAND, countersign } from "@/tests/support/command";
import { test } from "@/tests/support/fixtures";

const ABOUT = { name: "tests", version: "1" };
const CLIENTS = {
  newest: (launch) => [new Client(ABOUT, { versionNegotiation: { mode: "auto" } }), new StdioClientTransport(launch)],
  older: (launch) => [new FirstClient(ABOUT), new FirstTransport(launch)],
};

test.for(["newest", "older"])("the %s official client works through the bridge", async (kind, { tenant, notes }) => {
  const args = [COMMAND, "mcp", "--url", `${tenant.url}/api/mcp`];
  const [client, transport] = CLIENTS[kind]({
    command: process.execPath,
    args,
    env: { COUNTERSIGN_TOKEN: notes.agent.token },
  });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const detail = (id: string) => client.callTool({ name: "data_detail", arguments: { resource: "notes.note", id } });

  expect(client.getInstructions()).toContain("review_url");
  const { _meta } = (await client.listTools()).tools.find(({ name }) => name === "data_mutate");
  expect((await client.readResource({ uri: _meta.ui.resourceUri })).contents[0].text).toMatch(/^<!doctype html>/);
  expect((await detail("1")).structuredContent).toEqual(
    await notes.agent.call("data_detail", { resource: "notes.note", id: "1" }),
  );
  expect(await detail("999")).toMatchObject({ isError: true, structuredContent: { error: { code: "not_found" } } });

  await tenant.owner.delete(`/tokens/${notes.agent.tokenId}`);
  expect(await detail("1")).toMatchObject({ isError: true, structuredContent: { error: { code: "unauthenticated" } } });
});

test("the bridge says why it cannot start, and keeps standard output for the protocol", async ({ gateway }) => {
  const start = (COUNTERSIGN_TOKEN: string) =>
    countersign(["mcp", "--url", gateway.url], { env: { COUNTERSIGN_TOKEN } });
  expect(await start("")).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining("COUNTERSIGN_TOKEN") });
  expect(await start("cs_agent_wrong")).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("revoked"),
  });
});
