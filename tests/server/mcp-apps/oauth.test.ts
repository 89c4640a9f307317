import { createHash } from "node:crypto";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { Client } from "@/tests/support/client";
import { test } from "@/tests/support/fixtures";
import { listen } from "@/tests/support/listen";
import { CLERK, connectShop } from "./shop";

/** The shop, behind a provider that gives tokens only for the shop's own address. */
async function guardedShop(tenant, { metadata = {}, resource = "" } = {}) {
  const shop = await connectShop(tenant);
  const asked = { registrations: [], tokens: [] };
  const provider = await listen(async (request, response) => {
    const body = await text(request);
    const answers = {
      "/resource": () => ({
        resource: resource || shop.server.url,
        authorization_servers: [provider.url],
        scopes_supported: ["shop"],
      }),
      "/.well-known/oauth-authorization-server": () => ({
        issuer: provider.url,
        authorization_endpoint: `${provider.url}/authorize`,
        token_endpoint: `${provider.url}/token`,
        registration_endpoint: `${provider.url}/register`,
        response_types_supported: ["code"],
        scopes_supported: ["shop", "offline_access"],
        token_endpoint_auth_methods_supported: ["none"],
        authorization_response_iss_parameter_supported: true,
        ...metadata,
      }),
      "/register": () => asked.registrations.push(JSON.parse(body)) && { ...JSON.parse(body), client_id: "registered" },
      "/token": () => ({
        access_token: `access-${asked.tokens.push(Object.fromEntries(new URLSearchParams(body)))}`,
        refresh_token: "the-refresh-token",
      }),
    };
    const answer = answers[request.url]?.();
    response.writeHead(answer ? 200 : 404, { "content-type": "application/json" }).end(JSON.stringify(answer));
  });
  onTestFinished(provider.close);
  shop.server.intercept = ({ headers }, { response }) => {
    if (headers.authorization === `Bearer access-${asked.tokens.length}` && !state.isWithdrawn) return;
    state.isWithdrawn = false;
    response.writeHead(401, { "www-authenticate": `Bearer resource_metadata="${provider.url}/resource"` }).end();
  };
  const state = { isWithdrawn: false };
  const assignment = { key: "own-shop", scope: "principal", owner: CLERK };
  await tenant.apply({
    agents: [
      { name: "clerk", policies: ["any"], bindings: { shop: { key: "own-shop", scope: "principal", app: "shop" } } },
    ],
    policies: [{ name: "any", statements: [{ effect: "allow", connections: [tenant.crn("*")], operations: ["*"] }] }],
  });
  const links = new Client(tenant.url, undefined, "/api/v1/connect-links");

  async function authorize(secret = {}) {
    const { url } = await tenant.owner.post("/connect-links", {
      app: "shop",
      base_url: shop.server.url,
      secret: { type: "oauth2", ...secret },
      assignment,
    });
    const link_token = url.split("#")[1];
    const consent = Object.fromEntries(new URL((await links.post("/authorize", { link_token })).url).searchParams);
    const complete = (iss?: string) =>
      links.post("/complete", { link_token, code: "a-code", state: consent.state, iss });
    return { consent, complete };
  }
  return { ...shop, asked, state, issuer: provider.url, authorize };
}

test("a server that asks for OAuth is discovered, and a person authorizes it by a connect link", async ({ tenant }) => {
  const { agent, server, asked, state, issuer, authorize } = await guardedShop(tenant);
  const { consent, complete } = await authorize();
  const redirect_uri = `${tenant.url}/connect-link/callback/${tenant.slug}`;
  expect(asked.registrations).toMatchObject([{ redirect_uris: [redirect_uri], token_endpoint_auth_method: "none" }]);
  expect(consent).toMatchObject({
    client_id: "registered",
    resource: server.url,
    scope: "shop offline_access",
    redirect_uri,
  });

  for (const other of ["https://other.example.com", undefined])
    await expect(complete(other)).rejects.toMatchObject({
      detail: expect.stringContaining("did not come from the provider"),
    });
  expect(asked.tokens).toEqual([]);
  await complete(issuer);
  expect(createHash("sha256").update(asked.tokens[0].code_verifier).digest("base64url")).toBe(consent.code_challenge);

  const read = async () => (await agent.call("data_query", { resource: "shop.widget" })).records;
  expect(await read()).toHaveLength(2);
  state.isWithdrawn = true;
  expect(await read()).toHaveLength(2);
  expect(asked.tokens).toMatchObject([
    { grant_type: "authorization_code", resource: server.url },
    { grant_type: "refresh_token", resource: server.url },
  ]);
});

test("a provider that registers nobody takes a client that an owner gives", async ({ tenant }) => {
  const { authorize } = await guardedShop(tenant, { metadata: { registration_endpoint: undefined } });
  await expect(authorize()).rejects.toMatchObject({ detail: expect.stringContaining("Register it there") });
  expect((await authorize({ client_id: "by-hand" })).consent.client_id).toBe("by-hand");
});

test("a server cannot ask for tokens that are meant for another", async ({ tenant }) => {
  const { authorize, asked } = await guardedShop(tenant, { resource: "https://other.example.com/mcp" });
  await expect(authorize()).rejects.toMatchObject({ detail: expect.stringContaining("meant for another address") });
  expect(asked.registrations).toEqual([]);
});

test("the gateway's client document names itself and the tenant's redirect URI", async ({ tenant }) => {
  const path = `/api/v1/connect-links/clients/${tenant.slug}`;
  expect(await new Client(tenant.url).get(path)).toMatchObject({
    client_id: tenant.url + path,
    redirect_uris: [`${tenant.url}/connect-link/callback/${tenant.slug}`],
  });
});
