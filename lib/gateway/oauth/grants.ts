import { openAccessToken } from "@/lib/access/access-token";
import { hashToken, isKind, isLive } from "@/lib/access/token";
import { GATEWAY } from "@/lib/audit/event";
import { recordEvent } from "@/lib/audit/record-event";
import { revokeToken } from "@/lib/gateway/revoke-token";
import { WITH_CALLER } from "@/lib/plans/plan";
import type { Prisma } from "@/lib/platform/database/rows";
import type { Tx } from "@/lib/platform/database/tenant";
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

/** The agent token expires and is not revoked: people reviewed its Plans, and those stay as they are. */
async function endGrant(tx: Tx, { tokenId: id }: Grant, now: Date): Promise<void> {
  const token = await tx.agentToken.findFirstOrThrow({ where: { id }, include: WITH_CALLER });
  if (token.expiresAt && token.expiresAt <= now) return;
  await tx.agentToken.update({ where: { id }, data: { expiresAt: now } });
  const names = { agent: token.agent.name, principal: token.principal.email, customer: token.customer?.key };
  recordEvent(tx, { type: "token.reused", actor: GATEWAY, ...names, data: { id, kind: "agent" } });
}

/**
 * A client may have lost an answer, or run as several processes that each still hold the old secret. So a secret may be
 * used again for `graceSeconds`. A later use suggests that someone else has it, and ends the grant for all who hold it.
 */
export function spendSecret(
  { database }: Platform,
  { hash, grant }: Secret,
  graceSeconds: number,
): Promise<"first" | "again" | "stolen"> {
  return database.forTenant(grant.tenantId).transaction(async (tx) => {
    await tx.lock(`grant ${grant.id}`);
    const now = await tx.now();
    const { usedAt } = await tx.grantSecret.findFirstOrThrow({ where: { hash } });
    if (!usedAt) {
      // Its twins from a repeated refresh are spent with it, so that none outlives the grace unused.
      await tx.grantSecret.updateMany({ where: { grantId: grant.id, usedAt: null }, data: { usedAt: now } });
      return "first";
    }
    if (now < secondsAfter(usedAt, graceSeconds)) return "again";
    await endGrant(tx, grant, now);
    return "stolen";
  });
}

/** The grant's agent token lasts as long as its newest refresh token, unless the grant has ended meanwhile. */
export function saveRefreshToken({ database }: Platform, grant: Grant, token: string, expiresAt: Date): Promise<void> {
  return database.forTenant(grant.tenantId).transaction(async (tx) => {
    await tx.lock(`grant ${grant.id}`);
    await tx.grantSecret.create({ data: { hash: hashToken(token), grantId: grant.id, expiresAt } });
    const where = { id: grant.tokenId, expiresAt: { gt: await tx.now() } };
    await tx.agentToken.updateMany({ where, data: { expiresAt } });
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
