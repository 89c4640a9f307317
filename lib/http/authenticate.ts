import { parse as parseCookies } from "cookie";
import { decode } from "next-auth/jwt";
import { findSession } from "@/lib/access/browser-sessions";
import type { Person } from "@/lib/access/person";
import { findPersonalToken } from "@/lib/access/personal-tokens";
import { isKind } from "@/lib/access/token";
import { findAgentToken } from "@/lib/bindings/agent-tokens";
import type { AgentContext, Services } from "@/lib/calls/context";
import { Problem } from "@/lib/platform/errors";
import type { HttpRequest } from "./message";
import { requireOwnOrigin } from "./origin";

export function sessionCookieName(publicUrl: string): string {
  return publicUrl.startsWith("https:") ? "__Host-countersign.session" : "countersign.session";
}

function bearerOf({ headers }: HttpRequest): string {
  return /^Bearer +(\S+) *$/i.exec(headers.authorization ?? "")?.[1] ?? "";
}

function refuse(detail: string): never {
  throw new Problem("unauthenticated", detail);
}

async function personInCookie(services: Services, request: HttpRequest): Promise<Person | null> {
  const { config, keyring } = services;
  const token = parseCookies(request.headers.cookie ?? "")[sessionCookieName(config.publicUrl)];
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
  if (isKind(token, "agent"))
    refuse("An agent token cannot use this route. It needs a person's sign-in or personal token.");
  return (
    (await findPersonalToken(services, token)) ??
    refuse("This personal token is unknown, expired or revoked. Make a new one in the console.")
  );
}

export async function authenticateAgent(services: Services, request: HttpRequest): Promise<AgentContext> {
  const token = bearerOf(request);
  if (!isKind(token, "agent"))
    refuse('This route needs "Authorization: Bearer <agent token>". A member can issue one in the console.');
  const found =
    (await findAgentToken(services, token)) ??
    refuse("This agent token is unknown, expired or revoked. Ask an owner for a new one.");
  return { ...services, ...found, actor: { kind: "agent", name: found.caller.agent.name, requestId: request.id } };
}
