import { openAccessToken } from "@/lib/access/access-token";
import { hashToken, isKind, isLive } from "@/lib/access/token";
import { GATEWAY } from "@/lib/audit/event";
import { revokeToken } from "@/lib/gateway/revoke-token";
import type { Prisma } from "@/lib/platform/database/rows";
import type { Platform } from "@/lib/platform/platform";
import { secondsAfter } from "@/lib/platform/time";

export type Grant = Prisma.ClientGrantGetPayload<object>;
export type Secret = Prisma.GrantSecretGetPayload<{ include: { grant: true } }>;

/** Null unless its grant still stands. */
export async function findSecret(
  { database }: Platform,
  kind: "code" | "refresh",
  text: string,
): Promise<Secret | null> {
  if (!isKind(text, kind)) return null;
  const where = { hash: hashToken(text) };
  const secret = await database.unsafe.grantSecret.findUnique({ where, include: { grant: true } });
  const token = secret && (await database.unsafe.agentToken.findUnique({ where: { id: secret.grant.tokenId } }));
  return token && isLive(token) ? secret : null;
}

/**
 * A client that lost an answer, or refreshes from two calls at once, uses a secret again within moments. A later use
 * means that two parties hold it, and ends the grant for both.
 */
export async function spendSecret(platform: Platform, { hash, grant }: Secret): Promise<"first" | "again" | "stolen"> {
  const db = platform.database.forTenant(grant.tenantId);
  const use = await db.transaction(async (tx) => {
    await tx.lock(`grant ${grant.id}`);
    const now = await tx.now();
    const { usedAt } = await tx.grantSecret.findFirstOrThrow({ where: { hash } });
    if (usedAt) return now < secondsAfter(usedAt, platform.config.limits.oauth_reuse_seconds) ? "again" : "stolen";
    // Its twins from a repeated refresh are spent with it, so that a grant never has two lines of tokens.
    await tx.grantSecret.updateMany({ where: { grantId: grant.id, usedAt: null }, data: { usedAt: now } });
    return "first";
  });
  if (use === "stolen") await revokeToken(db, { id: grant.tokenId }, GATEWAY);
  return use;
}

/** The grant's agent token lasts as long as its newest refresh token. */
export function saveRefreshToken({ database }: Platform, grant: Grant, token: string, expiresAt: Date): Promise<void> {
  return database.forTenant(grant.tenantId).transaction(async (tx) => {
    await tx.grantSecret.create({ data: { hash: hashToken(token), grantId: grant.id, expiresAt } });
    await tx.agentToken.update({ where: { id: grant.tokenId }, data: { expiresAt } });
  });
}

async function grantBehind(platform: Platform, token: string): Promise<Grant | null> {
  const claims = isKind(token, "access") && openAccessToken(platform, token);
  if (claims) return platform.database.unsafe.clientGrant.findUnique({ where: { id: claims.grantId } });
  return (await findSecret(platform, "refresh", token))?.grant ?? null;
}

/** Either token ends the whole grant. An unknown one is no error (RFC 7009). */
export async function revokeGrant(platform: Platform, token: string, requestId: string): Promise<void> {
  const grant = await grantBehind(platform, token);
  if (!grant) return;
  await revokeToken(platform.database.forTenant(grant.tenantId), { id: grant.tokenId }, { ...GATEWAY, requestId });
}
