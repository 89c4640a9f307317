import { auth as olderAuth } from "@modelcontextprotocol/sdk/client/auth.js";
import { expect, onTestFinished } from "vitest";
import { sealAccessToken } from "@/lib/access/access-token";
import { Agent, Client } from "@/tests/support/client";
import { dumpOf } from "@/tests/support/dump";
import { test as base } from "@/tests/support/fixtures";
import { listen } from "@/tests/support/listen";
import { connectMcp } from "@/tests/support/mcp";
import { connectByOAuth, memoryProvider } from "@/tests/support/oauth";
import { CALLBACK, clientByHand, statusWith } from "@/tests/support/oauth-by-hand";
import { OWNER } from "@/tests/support/tenant";

const test = base.extend<{ app: Awaited<ReturnType<typeof clientByHand>>; db }>({
  async app({ tenant, notes: _ }, use) {
    await tenant.apply({ members: [{ email: OWNER, roles: ["owner"], attributes: { login: "writer" } }] });
    await use(await clientByHand(tenant.owner));
  },
  async db({ gateway: { services }, tenant: { slug } }, use) {
    const { id } = await services.database.unsafe.tenant.findUniqueOrThrow({ where: { slug } });
    await use(services.database.forTenant(id));
  },
});

const UPDATE = { resource: "notes.note", operation: "update", id: "1", input: { title: "By OAuth" } };
const INVALID_GRANT = { status: 400, body: { error: "invalid_grant" } };
const LONG_AGO = new Date(Date.now() - 60_000);

const consentBy = (member) => async (address: URL) =>
  (await member.post("/consent", { request: Object.fromEntries(address.searchParams), agent: "assistant" })).url;

async function propose(url: string, { access_token }) {
  const client = await connectMcp({ url, token: access_token });
  const { structuredContent } = await client.callTool({ name: "data_mutate", arguments: UPDATE });
  return (structuredContent as { plan }).plan;
}

test("a 401 points at the metadata, under the name by which the server was reached", async ({ gateway }) => {
  for (const url of [gateway.url, gateway.url.replace("127.0.0.1", "localhost")]) {
    const { headers } = await new Client(url).send("POST", "/api/mcp", {});
    const metadata = `${url}/.well-known/oauth-protected-resource/api/mcp`;
    expect(headers.get("www-authenticate")).toBe(`Bearer resource_metadata="${metadata}"`);
    expect(await (await fetch(metadata)).json()).toMatchObject({
      resource: `${url}/api/mcp`,
      authorization_servers: [url],
    });
  }
});

test("the official client refreshes an expired token by itself, and its Plan lives on", async ({
  gateway,
  tenant,
  app: _,
  db,
}) => {
  const provider = memoryProvider(CALLBACK);
  const client = await connectByOAuth(gateway.url, provider, consentBy(tenant.owner));
  const { plan } = (await client.callTool({ name: "data_mutate", arguments: UPDATE })).structuredContent as { plan };

  const first = provider.tokens();
  const { id: grantId } = await db.clientGrant.findFirstOrThrow();
  provider.saveTokens({
    ...first,
    access_token: sealAccessToken(gateway.services, { grantId, expiresAt: Date.now() }),
  });
  await tenant.approve(plan);
  const status = await client.callTool({ name: "plan_status", arguments: { plan_id: plan.id, wait_ms: 25_000 } });

  expect(status.structuredContent).toMatchObject({ plan: { status: "completed", principal: OWNER } });
  expect(provider.tokens().refresh_token).not.toBe(first.refresh_token);
  const stored = await dumpOf(gateway.services);
  for (const secret of [first.access_token, first.refresh_token]) expect(stored).not.toContain(secret);
});

test("the 1.x client signs in too, with a scheme of its own", async ({ gateway, tenant, app: _ }) => {
  const provider = memoryProvider("editor://mcp/callback?window=2");
  const serverUrl = `${gateway.url}/api/mcp`;
  await olderAuth(provider, { serverUrl, scope: "openid offline_access" });
  const redirect = await consentBy(tenant.owner)(new URL(provider.kept.consentUrl));
  expect(redirect).toMatch(/^editor:\/\/mcp\/callback\?window=2&code=/);
  await olderAuth(provider, { serverUrl, authorizationCode: String(new URL(redirect).searchParams.get("code")) });
  expect(await statusWith(gateway.url, provider.tokens())).toBe(200);
});

test("an access token opens the MCP endpoint and nothing else", async ({ gateway, app, db }) => {
  const tokens = await app.signIn();
  const holder = new Agent(gateway.url, tokens.access_token);
  await expect(holder.call("data_catalog")).rejects.toMatchObject({ status: 401 });
  await expect(holder.get("/me")).rejects.toMatchObject({ status: 401 });

  const { id: grantId } = await db.clientGrant.findFirstOrThrow();
  const elsewhere = { ...gateway.services, config: { ...gateway.services.config, publicUrl: "https://other.example" } };
  const foreign = sealAccessToken(elsewhere, { grantId, expiresAt: Date.now() + 60_000 });
  for (const access_token of [foreign, grantId, tokens.refresh_token]) {
    expect(await statusWith(gateway.url, { access_token })).toBe(401);
  }
  const resource = "https://other.example/api/mcp";
  await expect(app.consent({ resource })).rejects.toMatchObject({ status: 400 });
  expect((await app.refresh(tokens, { resource })).body.error).toBe("invalid_target");
});

test("a code works once, for its own client, verifier and redirect", async ({ app, db }) => {
  expect(await app.exchange(await app.consent(), { code_verifier: "v".repeat(43) })).toMatchObject(INVALID_GRANT);
  expect(await app.exchange(await app.consent(), { code_verifier: "" })).toMatchObject(INVALID_GRANT);
  expect(await app.exchange(await app.consent(), { client_id: "another" })).toMatchObject(INVALID_GRANT);
  expect((await app.exchange(await app.consent(), { redirect_uri: `${CALLBACK}2` })).status).toBe(400);

  const redirect = await app.consent();
  expect(await app.refresh({ refresh_token: redirect.searchParams.get("code") })).toMatchObject(INVALID_GRANT);
  const answers = await Promise.all([1, 2, 3].map(() => app.exchange(redirect)));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 400, 400]);

  const late = await app.consent();
  await db.grantSecret.updateMany({ data: { expiresAt: LONG_AGO } });
  expect(await app.exchange(late)).toMatchObject(INVALID_GRANT);
});

test("only a registered redirect is used, on any loopback port", async ({ tenant, app }) => {
  expect((await app.consent({ redirect_uri: "http://127.0.0.1:9999/callback" })).port).toBe("9999");
  for (const redirect_uri of [`${CALLBACK}/more`, "https://other.example/callback"]) {
    await expect(app.consent({ redirect_uri })).rejects.toMatchObject({ code: "malformed_request" });
  }
  await expect(app.consent({ client_id: "unknown" })).rejects.toMatchObject({ code: "malformed_request" });
  await expect(app.consent({ code_challenge_method: "plain" })).rejects.toMatchObject({ code: "invalid_input" });
  for (const uri of [
    "JavaScript:alert(1)",
    "data:text/html,x",
    "http://other.example/",
    "https://a.example/#x",
    "/x",
  ]) {
    const refused = clientByHand(tenant.owner, { redirect_uris: [uri] });
    await expect(refused).rejects.toMatchObject({ status: 400, error: "invalid_redirect_uri" });
  }
});

/** As if the refresh tokens that have been used were used that long ago. */
const ageUses = (db, hours: number) =>
  db.grantSecret.updateMany({
    where: { usedAt: { not: null } },
    data: { usedAt: new Date(Date.now() - hours * 3_600_000) },
  });

test("two copies of a client share a sign-in, and refresh hours apart", async ({ gateway, app, db }) => {
  const copies = Array(2).fill(await app.signIn());
  for (const at of [0, 1, 0, 0, 1, 1, 0]) {
    copies[at] = (await app.refresh(copies[at])).body;
    for (const tokens of copies) expect(await statusWith(gateway.url, tokens)).toBe(200);
    await ageUses(db, 12);
  }
});

test("a refresh that is repeated a day later ends the grant, and its Plans stay", async ({
  gateway,
  tenant,
  app,
  db,
}) => {
  const first = await app.signIn();
  const plan = await propose(gateway.url, first);
  const [a, b] = (await Promise.all([app.refresh(first), app.refresh(first)])).map(({ body }) => body);
  expect(await statusWith(gateway.url, b)).toBe(200);
  const { body: newest } = await app.refresh(a, { scope: "anything" });
  expect(await statusWith(gateway.url, newest)).toBe(200);

  await ageUses(db, 24.1);
  expect(await app.refresh(b)).toMatchObject(INVALID_GRANT);
  expect(await statusWith(gateway.url, newest)).toBe(401);
  expect(await app.refresh(newest)).toMatchObject(INVALID_GRANT);
  expect((await tenant.owner.get("/audit?type=token.reused")).events).toMatchObject([{ agent: "assistant" }]);

  await tenant.approve(plan);
  const client = await connectMcp({ url: gateway.url, token: (await app.signIn()).access_token });
  const status = await client.callTool({ name: "plan_status", arguments: { plan_id: plan.id, wait_ms: 25_000 } });
  expect(status.structuredContent).toMatchObject({ plan: { status: "completed" } });
});

test.for(["access_token", "refresh_token", "console"])(
  "revoking by %s ends the grant and cancels its Plans",
  async (way, { gateway, tenant, app, db }) => {
    const tokens = await app.signIn();
    const plan = await propose(gateway.url, tokens);
    if (way === "console") await tenant.owner.delete(`/tokens/${(await db.clientGrant.findFirstOrThrow()).tokenId}`);
    else expect((await app.revoke(tokens[way])).status).toBe(200);

    expect(await statusWith(gateway.url, tokens)).toBe(401);
    expect(await app.refresh(tokens)).toMatchObject(INVALID_GRANT);
    expect((await tenant.owner.get(`/plans/${plan.id}`)).plan.approval).toBe("cancelled");
  },
);

test("a member limited to customers can consent only for those", async ({ tenant, app: _ }) => {
  const email = "limited@example.com";
  await tenant.apply({
    customers: [{ key: "globex", name: "Globex" }, { key: "initech" }],
    members: [{ email, roles: ["note-taker"], customers: ["globex"] }],
  });
  const member = await tenant.join(email);
  const app = await clientByHand(member);
  const { tenants } = await member.get(`/api/v1/consent?${new URLSearchParams(app.request)}`);
  expect(tenants).toMatchObject([{ agents: [{ needs_customer: true }], customers: [{ key: "globex" }] }]);
  await expect(app.consent({}, { customer: "initech" })).rejects.toMatchObject({ code: "forbidden" });
  const { body: tokens } = await app.exchange(await app.consent({}, { customer: "globex" }));
  expect(await statusWith(tenant.url, tokens)).toBe(200);

  await tenant.apply({ members: [{ email, removed: true }] });
  expect(await app.refresh(tokens)).toMatchObject(INVALID_GRANT);
});

test("a client may be known by the address of its metadata document", async ({ gateway, tenant, app }) => {
  let fetches = 0;
  const site = await listen((request, response) => {
    fetches++;
    if (request.url === "/blocked.json") response.statusCode = 403;
    response.end(JSON.stringify({ client_id, client_name: "Published", redirect_uris: [CALLBACK] }));
  });
  onTestFinished(site.close);
  const { host } = new URL(site.url);
  const client_id = `http://${host}/client.json`;

  const consent = await tenant.owner.get(`/api/v1/consent?${new URLSearchParams({ ...app.request, client_id })}`);
  expect(consent.client).toEqual({ name: "Published", host });
  const { body: tokens } = await app.exchange(await app.consent({ client_id }), { client_id });
  expect(await statusWith(gateway.url, tokens)).toBe(200);
  expect(fetches).toBe(1);

  await expect(app.consent({ client_id: `http://${host}/blocked.json` })).rejects.toThrow(
    /answered 403.*COUNTERSIGN_CLIENT_DOCUMENTS=false/,
  );
  await expect(app.consent({ client_id: `http://${host}/other.json` })).rejects.toThrow(/not valid at .*client_id/);
  await expect(app.consent({ client_id: `${gateway.url}/api/health` })).rejects.toThrow(/could not be fetched/);
});
