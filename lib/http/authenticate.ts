import { parse as parseCookies } from "cookie";
import { decode } from "next-auth/jwt";
import { MCP_PATH, openAccessToken } from "@/lib/access/access-token";
import { findSession } from "@/lib/access/browser-sessions";
import type { Person } from "@/lib/access/person";
import { findPersonalToken } from "@/lib/access/personal-tokens";
import { whyTokensPaused } from "@/lib/access/sso/requirement";
import { isKind } from "@/lib/access/token";
import { findAgentToken } from "@/lib/bindings/find-agent-token";
import type { AgentContext } from "@/lib/calls/context";
import { cookieName } from "@/lib/platform/cookies";
import { Problem } from "@/lib/platform/errors";
import { extend } from "@/lib/platform/extend";
import type { Services } from "@/lib/services";
import type { HttpRequest } from "./message";
import { originOf, requireOwnOrigin } from "./origin";

function bearerOf({ headers }: HttpRequest): string {
  return /^Bearer +(\S+) *$/i.exec(headers.authorization ?? "")?.[1] ?? "";
}

function refuse(detail: string): never {
  throw new Problem("unauthenticated", detail);
}

async function personInCookie(services: Services, request: HttpRequest): Promise<Person | null> {
  const { config, keyring } = services;
  const token = parseCookies(request.headers.cookie ?? "")[cookieName(config.publicUrl, "session")];
  if (!token) return null;
  requireOwnOrigin(request, config.publicUrl);
  const claims = await decode({ token, secret: keyring.keyFor("session") }).catch(() => null);
  return typeof claims?.sid === "string" ? findSession(services, claims.sid) : null;
}

export async function authenticatePerson(services: Services, request: HttpRequest): Promise<Person> {
  if (request.headers.authorization === undefined) {
    return (
      (await personInCookie(services, request)) ?? refuse('Sign in, or send "Authorization: Bearer <personal token>".')
    );
  }
  const token = bearerOf(request);
  if (isKind(token, "agent") || isKind(token, "access"))
    refuse("An agent token cannot use this route. It needs a person's sign-in or personal token.");
  return (
    (await findPersonalToken(services, token)) ??
    refuse("This personal token is unknown, expired or revoked. Make a new one in the console.")
  );
}

export function isForMcp({ path }: HttpRequest): boolean {
  return path === MCP_PATH || path === `${MCP_PATH}/`;
}

/** What a 401 adds so that an MCP client can find where to sign in. */
export function challengeFor(request: HttpRequest, publicUrl: string): Record<string, string> {
  if (!isForMcp(request)) return {};
  const metadata = `${originOf(request, publicUrl)}/.well-known/oauth-protected-resource${MCP_PATH}`;
  const error = request.headers.authorization === undefined ? "" : ', error="invalid_token"';
  return { "www-authenticate": `Bearer resource_metadata="${metadata}"${error}` };
}

/** An access token stands in for the agent token of its grant. */
function agentTokenIn(services: Services, request: HttpRequest): string {
  const token = bearerOf(request);
  if (isKind(token, "agent")) return token;
  if (!isKind(token, "access"))
    refuse('This route needs "Authorization: Bearer <agent token>". A member can issue one in the console.');
  if (!isForMcp(request)) refuse(`An OAuth access token works only at ${MCP_PATH}. Use an agent token here.`);
  const opened = openAccessToken(services, token);
  if (opened && opened.expiresAt > Date.now()) return opened.grantId;
  refuse("This access token is unknown or has expired. Refresh it, or sign in again.");
}

export async function authenticateAgent(services: Services, request: HttpRequest): Promise<AgentContext> {
  const token = agentTokenIn(services, request);
  const found =
    (await findAgentToken(services, token)) ??
    refuse("This agent token is unknown, expired or revoked. Ask an owner for a new one.");
  // Not a 401, on which a client would throw away a grant that will work again.
  const paused = whyTokensPaused({ config: services.config, tenant: found.tenant }, found.caller.principal);
  if (paused) throw new Problem("forbidden", paused);
  const actor = { kind: "agent", name: found.caller.agent.name, requestId: request.id } as const;
  return extend(services, { actor, ...found });
}
