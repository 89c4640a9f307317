import { expect, onTestFinished } from "vitest";
import { startGateway } from "@/tests/support/gateway";
import { noticesOf, PATIENCE, test } from "@/tests/support/mail-fixtures";
import { OWNER, setUp, Tenant } from "@/tests/support/tenant";
import { connectWidgets, schemaOf, startWidgets, WIDGET } from "./widgets";

const WIDER = { inputSchema: schemaOf({ id: { type: "integer" }, name: {}, notify: { type: "boolean" } }, ["id"]) };
const RENAME = { ...WIDGET, operation: "update", id: "1", input: { name: "Screw" } };

async function connected(tenant: Tenant, choices = {}, settings = {}) {
  const server = await startWidgets();
  onTestFinished(server.close);
  const { owner } = tenant;
  return {
    server,
    agent: await connectWidgets(tenant, server.url, choices, settings),
    compare: () => owner.post("/apps/acme/pins/compare"),
    pauses: async () =>
      (await owner.get("/audit?type=connection.tools_paused")).events.map(({ data }) => data.tools).reverse(),
    /** As the App's page does it. */
    async accept({ revision, listings: [{ server_json }] }, choices = {}) {
      const { contract_json } = await owner.post("/contracts/import-mcp", { server_json, into: "acme", ...choices });
      await owner.post("/apps", { contract_json, replaces: revision, deploy: true });
    },
  };
}

test("a tool that changes before its Step is sent is not called, and the owner is told once", async ({
  tenant,
  smtp,
  hook,
}) => {
  const { server, agent, compare, pauses } = await connected(tenant);
  await tenant.apply({ notifications: [{ events: ["connection.tools_paused"], webhook: { url: hook.url } }] });
  const { plan } = await agent.call("data_mutate", RENAME);
  server.change("update_widget", WIDER);

  await agent.ended(await tenant.approve(plan));

  await noticesOf(tenant, 2);
  const { troubles } = await tenant.owner.get("/overview/health");
  expect(troubles).toMatchObject([{ code: "tools_paused", page: "/apps/acme" }]);
  expect(server.calls("update_widget")).toEqual([]);
  expect(smtp.to(OWNER, tenant.slug)).toMatchObject([
    {
      subject: expect.stringContaining("A tool of the Connection acme was paused"),
      text: expect.stringMatching(/update_widget.*\/apps\/acme/s),
    },
  ]);
  expect(JSON.parse(hook.calls[0].body).data).toMatchObject({ app: "acme", tools: ["update_widget"] });
  await Promise.all([compare(), compare()]);
  expect(await pauses()).toEqual([["update_widget"]]);
});

test("only a tool that agents can call is paused, and a pause that has ended is announced anew", async ({ tenant }) => {
  const { server, compare, pauses } = await connected(tenant, { left_out: ["send_mail"] });
  const pinned = server.tools;
  server.change("send_mail", WIDER);
  server.change("update_widget", { description: "Renames a widget." });
  expect((await compare()).listings[0].changes).toMatchObject([
    { name: "update_widget", paused: false, differences: [{ path: ["description"], after: "Renames a widget." }] },
    { name: "send_mail", paused: false },
  ]);

  for (let round = 0; round < 2; round++) {
    server.tools = pinned.filter(({ name }) => name !== "get_widget");
    expect((await compare()).listings[0].changes).toMatchObject([
      { name: "get_widget", kind: "removed", paused: true },
    ]);
    server.tools = pinned;
    expect(await compare()).toMatchObject({ connections: [{ state: "as_pinned" }], listings: [] });
  }
  expect(await pauses()).toEqual([["get_widget"], ["get_widget"]]);
});

test("accepting pins what was seen and no later change, and makes no write a read", async ({ tenant }) => {
  const { server, agent, compare, accept } = await connected(tenant);
  server.change("update_widget", { ...WIDER, annotations: { readOnlyHint: true } });
  const seen = await compare();
  server.change("send_mail", WIDER);

  await expect(accept(seen, { read_only: ["update_widget"] })).rejects.toMatchObject({ code: "invalid_input" });
  await accept(seen);

  expect((await compare()).listings[0].changes).toMatchObject([{ name: "send_mail", paused: true }]);
  await expect(accept(seen)).rejects.toMatchObject({ status: 409 });
  const { plan } = await agent.call("data_mutate", RENAME);
  expect(plan.approval).toBe("awaiting");
  expect((await agent.ended(await tenant.approve(plan))).status).toBe("completed");
  expect(server.calls("update_widget")).toEqual([{ id: 1, name: "Screw" }]);
});

test("a server that cannot be asked keeps its last listing, which says nothing of another address", async ({
  tenant,
}) => {
  const { server, compare } = await connected(tenant);
  server.change("update_widget", WIDER);
  await compare();
  server.demandToken("t0ken");

  expect(await compare()).toMatchObject({
    connections: [{ state: "differs", error: expect.stringContaining("answered 401") }],
    listings: [{ connections: ["acme"] }],
  });
  await tenant.apply({ connections: [{ name: "acme", app: "acme", base_url: `${server.url}v2` }] });
  expect(await tenant.owner.get("/apps/acme/pins")).toMatchObject({
    connections: [{ state: "unknown", listed_at: null, error: null }],
    listings: [],
  });
});

test("a server that nobody uses is compared by the clock, unless it must be told who asks", async () => {
  const gateway = await startGateway({ env: { COUNTERSIGN_LIMIT_PIN_SWEEP_SECONDS: "1" } });
  onTestFinished(gateway.close);
  const tenant = new Tenant(gateway.url, await setUp(gateway.url));
  const { server, pauses } = await connected(tenant, {}, { headers: { "x-user": "{principal.email}" } });
  await tenant.apply({ connections: [{ name: "shared", app: "acme", base_url: server.url }] });

  server.change("update_widget", WIDER);

  await expect.poll(pauses, PATIENCE).toEqual([["update_widget"]]);
  expect((await tenant.owner.get("/apps/acme/pins")).connections).toMatchObject([
    { name: "acme", state: "unknown", error: null },
    { name: "shared", state: "differs" },
  ]);
});
