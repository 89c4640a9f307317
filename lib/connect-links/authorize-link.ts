import { createHash, randomBytes } from "node:crypto";
import { invalidInput, Problem } from "@/lib/platform/errors";
import { endOf } from "@/lib/upstream/refresh-grant";
import type { OAuthSecret } from "@/lib/upstream/secret";
import { requestTokens } from "@/lib/upstream/token-endpoint";
import { redirectUri } from "./oauth-client";
import type { OpenLink } from "./open-link";
import { spendLink } from "./use-link";

function clientOf({ offer: { form } }: OpenLink): OAuthSecret & { authorization_url: string } {
  if (form.type === "oauth2" && form.token_url && form.authorization_url && form.client_id) {
    return { ...form, token_url: form.token_url, authorization_url: form.authorization_url, client_id: form.client_id };
  }
  throw invalidInput([{ path: "/link_token", message: "This link does not authorize by OAuth. Enter its values." }]);
}

/** Where to send the person. The PKCE verifier travels as the state, sealed to this link. */
export function authorizationUrl(link: OpenLink): string {
  const { authorization_url, client_id, scope, resource, authorization_params } = clientOf(link);
  const verifier = randomBytes(32).toString("base64url");
  const url = new URL(authorization_url);
  const parameters = {
    response_type: "code",
    client_id,
    redirect_uri: redirectUri(link.context.config, link.context.tenant.slug),
    state: link.context.keyring.seal("oauth", verifier, `connect link ${link.row.id}`),
    code_challenge: createHash("sha256").update(verifier).digest("base64url"),
    code_challenge_method: "S256",
    ...(scope && { scope }),
    ...(resource && { resource }),
  };
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
  // OpenID Connect gives no refresh token without it.
  if (scope?.split(" ").includes("offline_access") && !url.searchParams.has("prompt"))
    url.searchParams.set("prompt", "consent");
  // An empty value takes a parameter away, for a provider at which asking for consent blocks most people.
  for (const [name, value] of new URLSearchParams(authorization_params)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  return url.href;
}

/** Gives the time at which the access will end, if the provider gave no way to renew it. */
export async function completeAuthorization(
  link: OpenLink,
  { code, state, iss }: { code: string; state: string; iss?: string },
): Promise<Date | null> {
  const { keyring, upstream, config, tenant } = link.context;
  const secret = clientOf(link);
  const code_verifier = keyring.open("oauth", state, `connect link ${link.row.id}`);
  if (code_verifier === null)
    throw invalidInput([{ path: "/state", message: "Not of this link. Open the link again." }]);
  // A server that named its own token endpoint could otherwise collect a code that another provider gave.
  if (secret.issuer && (iss === undefined ? secret.names_issuer : iss !== secret.issuer)) {
    const fault = `The authorization did not come from the provider that ${link.app.name} names, so nothing was stored.`;
    throw new Problem("app_rejected", `${fault} Tell the link's sender.`);
  }
  const request = {
    grant_type: "authorization_code",
    code,
    code_verifier,
    redirect_uri: redirectUri(config, tenant.slug),
  };
  const result = await requestTokens(upstream.transport, secret, request);
  if ("grant" in result) {
    await spendLink(link, secret, result.grant);
    return endOf(secret, result.grant);
  }
  const cure = "Try again. If it lasts, the link's sender must check the OAuth client.";
  throw new Problem("app_rejected", `${link.app.name} did not complete the authorization (${result.refusal}). ${cure}`);
}
