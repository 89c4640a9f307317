import { createHash, randomBytes } from "node:crypto";
import { Agent, Client } from "./client";

export const CALLBACK = "http://127.0.0.1:7777/callback";

/** An OAuth client whose every message a test can alter. `member` is who consents. */
export async function clientByHand(member: Client, metadata = {}) {
  const registration = { client_name: "By hand", redirect_uris: [CALLBACK], ...metadata };
  const { client_id } = await new Client(member.url).post("/api/oauth/register", registration);
  const code_verifier = randomBytes(32).toString("base64url");
  const request = {
    response_type: "code",
    client_id,
    redirect_uri: CALLBACK,
    code_challenge: createHash("sha256").update(code_verifier).digest("base64url"),
    code_challenge_method: "S256",
  };
  const form = (endpoint: string, values, url = member.url) =>
    new Client(url).send("POST", `/api/oauth/${endpoint}`, String(new URLSearchParams({ client_id, ...values })), {
      "content-type": "application/x-www-form-urlencoded",
    });
  const consent = async (changes = {}, choice = {}) =>
    new URL(
      (await member.post("/consent", { request: { ...request, ...changes }, agent: "assistant", ...choice })).url,
    );
  const exchange = (redirect: URL, changes = {}, url?: string) => {
    const code = redirect.searchParams.get("code");
    return form(
      "token",
      { grant_type: "authorization_code", code, code_verifier, redirect_uri: CALLBACK, ...changes },
      url,
    );
  };
  return {
    request,
    consent,
    exchange,
    signIn: async () => (await exchange(await consent())).body,
    refresh: ({ refresh_token }, changes = {}, url?: string) =>
      form("token", { grant_type: "refresh_token", refresh_token, ...changes }, url),
    revoke: (token: string) => form("revoke", { token }),
  };
}

/** The status with which the MCP endpoint answers this access token. */
export async function statusWith(url: string, { access_token }): Promise<number> {
  const ping = { jsonrpc: "2.0", id: 1, method: "ping" };
  const accept = "application/json, text/event-stream";
  return (await new Agent(url, access_token).send("POST", "/api/mcp", ping, { accept })).status;
}
