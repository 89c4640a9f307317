import * as oidc from "openid-client";
import { fetchThrough } from "@/lib/upstream/provider-fetch";
import { basicOf } from "@/lib/upstream/token-endpoint";
import type { Transport } from "@/lib/upstream/transport";
import type { Provider } from "./provider";

/** Basic is what a provider must take unless its metadata says otherwise. */
function authenticationBy(secret: string): oidc.ClientAuth {
  return (server, client, body, headers) => {
    const takesBasic = server.token_endpoint_auth_methods_supported?.includes("client_secret_basic") ?? true;
    // The library would also percent-encode "-" and ".", which some providers do not decode.
    if (takesBasic)
      headers.set("authorization", `Basic ${basicOf({ client_id: client.client_id, client_secret: secret })}`);
    else oidc.ClientSecretPost(secret)(server, client, body, headers);
  };
}

export function discover(transport: Transport, provider: Provider, secret: string | null): Promise<oidc.Configuration> {
  const issuer = new URL(provider.issuer);
  return oidc.discovery(issuer, provider.client_id, undefined, secret ? authenticationBy(secret) : oidc.None(), {
    [oidc.customFetch]: fetchThrough(transport),
    // The schema admits http on loopback alone.
    execute: [oidc.enableNonRepudiationChecks, ...(issuer.protocol === "http:" ? [oidc.allowInsecureRequests] : [])],
  });
}

export type Checks = { pkceCodeVerifier: string; expectedState: string; expectedNonce: string };

export async function authorizationRequest(
  client: oidc.Configuration,
  provider: Provider,
  redirect_uri: string,
): Promise<{ url: string; checks: Checks }> {
  const [verifier, state, nonce] = [oidc.randomPKCECodeVerifier(), oidc.randomState(), oidc.randomNonce()];
  const { href } = oidc.buildAuthorizationUrl(client, {
    redirect_uri,
    scope: [...new Set(["openid", ...provider.scopes])].join(" "),
    code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
    code_challenge_method: "S256",
    state,
    nonce,
  });
  return { url: href, checks: { pkceCodeVerifier: verifier, expectedState: state, expectedNonce: nonce } };
}

export type Claims = { sub: string } & Record<string, unknown>;

/** Some providers put the address and the groups in the ID token, and some only in the user's info. */
export async function claimsFrom(
  client: oidc.Configuration,
  provider: Provider,
  callback: URL,
  checks: Checks,
): Promise<Claims> {
  const tokens = await oidc.authorizationCodeGrant(client, callback, checks);
  // Expecting a nonce makes the library demand an ID token.
  const claims = tokens.claims() as oidc.IDToken;
  const isWhole = ["email", provider.verified_claim, provider.groups_claim].every((name) => name in claims);
  if (isWhole || !client.serverMetadata().userinfo_endpoint) return claims;
  const info = await oidc.fetchUserInfo(client, tokens.access_token, claims.sub);
  // What is said of one address must not vouch for another.
  return claims.email === undefined || claims.email === info.email ? { ...info, ...claims } : claims;
}
