import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { mock } from "node:test";
import Provider from "oidc-provider";
import { NOTES_TOKEN, type Notes } from "./notes";
import { startRecorder } from "./recorder";
import type { Tenant } from "./tenant";

/** It has characters that must be encoded before they go into a Basic header. */
export const CLIENT_SECRET = "the client's secret: +/%&";

const CONSENT_PAGE = `<!doctype html><html lang="en"><title>Consent</title>
<form method="post" action="?answer=allow"><button>Allow</button></form>
<form method="post" action="?answer=deny"><button>Deny</button></form>`;

/** Makes the notes App accept only the access tokens of a real OAuth provider, which rotates its refresh tokens. */
export async function guardByOAuth(tenant: Tenant, notes: Notes) {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const settings = { accessSeconds: 3600 };
  const client = {
    client_secret: CLIENT_SECRET,
    redirect_uris: [`${tenant.url}/connect-link/callback/${tenant.slug}`],
    grant_types: ["authorization_code", "refresh_token", "client_credentials"],
  };
  // It warns that its store and its keys are for development.
  const warn = mock.method(console, "warn", () => {});
  const provider = new Provider(issuer, {
    clients: [
      { ...client, client_id: "gateway" },
      { ...client, client_id: "in-body", token_endpoint_auth_method: "client_secret_post" },
    ],
    scopes: ["offline_access", "notes"],
    cookies: { keys: ["the cookie key of tests"] },
    features: { clientCredentials: { enabled: true }, devInteractions: { enabled: false } },
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    pkce: { required: () => true },
    rotateRefreshToken: true,
    renderError: (context, error) => void Object.assign(context, { body: error }),
    ttl: {
      ...Object.fromEntries(["Grant", "Interaction", "RefreshToken", "Session"].map((kind) => [kind, 3600])),
      AccessToken: () => settings.accessSeconds,
      ClientCredentials: () => settings.accessSeconds,
    },
  });
  warn.mock.restore();

  const grantIds: string[] = [];
  async function newGrant() {
    const grant = new provider.Grant({ accountId: "writer", clientId: "gateway" });
    grant.addOIDCScope("offline_access notes");
    grantIds.push(await grant.save());
    return grantIds.at(-1);
  }
  const serveProvider = provider.callback();
  server.on("request", async (request, response) => {
    if (!request.url.startsWith("/interaction/")) return serveProvider(request, response);
    if (request.method === "GET") return response.writeHead(200, { "content-type": "text/html" }).end(CONSENT_PAGE);
    const result = request.url.endsWith("allow")
      ? { login: { accountId: "writer" }, consent: { grantId: await newGrant() } }
      : { error: "access_denied" };
    await provider.interactionFinished(request, response, result);
  });

  const find = async (token) => (await provider.AccessToken.find(token)) ?? provider.ClientCredentials.find(token);
  const accessTokens: string[] = [];
  notes.app.intercept({}, async ({ request, respond }) => {
    const token = request.headers.authorization?.replace("Bearer ", "");
    accessTokens.push(token);
    if (await find(token)) request.headers.authorization = `Bearer ${NOTES_TOKEN}`;
    else respond({ status: 401, body: { message: `${token} is no valid token` } });
  });
  const tokenEndpoint = await startRecorder(issuer);
  const secret = {
    type: "oauth2",
    token_url: `${tokenEndpoint.url}/token`,
    client_id: "gateway",
    client_secret: CLIENT_SECRET,
  };

  return {
    settings,
    /** What the gateway asked of the provider. */
    tokenEndpoint,
    /** What the gateway showed the App, in order. */
    accessTokens,
    /** For client credentials. */
    secret,
    /** For a person's consent. */
    consentSecret: { ...secret, authorization_url: `${issuer}/auth`, scope: "offline_access notes" },
    async newRefreshToken() {
      const about = {
        accountId: "writer",
        grantId: await newGrant(),
        scope: "offline_access notes",
        gty: "authorization_code",
      };
      return new provider.RefreshToken({ ...about, client: await provider.Client.find("gateway") }).save();
    },
    async withdrawAccessTokens() {
      for (const token of accessTokens) await (await find(token))?.destroy();
    },
    async withdrawGrants() {
      for (const id of grantIds)
        await Promise.all([provider.RefreshToken.revokeByGrantId(id), provider.AccessToken.revokeByGrantId(id)]);
    },
    /** Does what a person's browser does, and gives the query with which it comes back. */
    async consent(address: string) {
      const cookies = new Map<string, string>();
      let url = new URL(address);
      while (url.origin === issuer) {
        const isConsent = url.pathname.startsWith("/interaction/");
        const response = await fetch(isConsent ? `${url}?answer=allow` : url, {
          method: isConsent ? "POST" : "GET",
          headers: { cookie: [...cookies.values()].join("; ") },
          redirect: "manual",
        });
        for (const [pair] of response.headers.getSetCookie().map((line) => line.split(";")))
          cookies.set(pair.split("=")[0], pair);
        if (!response.headers.has("location")) throw new Error(await response.text());
        url = new URL(response.headers.get("location"), issuer);
      }
      return { code: url.searchParams.get("code"), state: url.searchParams.get("state") };
    },
    async close() {
      await tokenEndpoint.close();
      server.close().closeAllConnections();
    },
  };
}

export type OAuthApp = Awaited<ReturnType<typeof guardByOAuth>>;
