import type { Platform } from "@/lib/platform/platform";
import { PREFIXES } from "./token";

/** The one resource that OAuth gives access to. */
export const MCP_PATH = "/api/mcp";

type Claims = { grantId: string; expiresAt: number };

/**
 * An access token is not stored, so a call costs no more with one than with an agent token. It is sealed to its
 * audience, and only points at a grant, whose revocation is seen on the next request.
 */
export function sealAccessToken({ keyring, config }: Platform, { grantId, expiresAt }: Claims): string {
  return PREFIXES.access + keyring.seal("oauth", `${grantId} ${expiresAt}`, config.publicUrl + MCP_PATH);
}

/** Null unless this server made it. It may have expired. */
export function openAccessToken({ keyring, config }: Platform, token: string): Claims | null {
  const opened = keyring.open("oauth", token.slice(PREFIXES.access.length), config.publicUrl + MCP_PATH);
  const [grantId, expiresAt] = opened?.split(" ") ?? [];
  return grantId ? { grantId, expiresAt: Number(expiresAt) } : null;
}
