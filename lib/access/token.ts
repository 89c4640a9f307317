import { randomBytes } from "node:crypto";
import { sha256 } from "@/lib/platform/hash";

/** A prefix tells people and secret scanners what a token is. */
export const PREFIXES = {
  connect: "cs_connect_",
  personal: "cs_user_",
  agent: "cs_agent_",
  invitation: "cs_invite_",
  reset: "cs_reset_",
  code: "cs_code_",
  access: "cs_access_",
  refresh: "cs_refresh_",
  slack: "cs_slack_",
} as const;
export type TokenKind = keyof typeof PREFIXES;

const NOTE_USE_EVERY_MS = 60_000;

/** A token has 256 random bits, so a fast hash is enough to keep it. */
export function hashToken(token: string): string {
  return sha256(token);
}

export function mintToken(kind: TokenKind): { token: string; hash: string } {
  const token = PREFIXES[kind] + randomBytes(32).toString("base64url");
  return { token, hash: hashToken(token) };
}

export function isKind(token: string, kind: TokenKind): boolean {
  return token.startsWith(PREFIXES[kind]);
}

export function isLive(token: { revokedAt: Date | null; expiresAt: Date | null }): boolean {
  return token.revokedAt === null && (token.expiresAt === null || token.expiresAt > new Date());
}

/** Last use is kept to the minute, so that a busy token does not cost a write for each call. */
export function isUseWorthNoting(token: { lastUsedAt: Date | null }): boolean {
  return token.lastUsedAt === null || Date.now() - token.lastUsedAt.getTime() > NOTE_USE_EVERY_MS;
}
