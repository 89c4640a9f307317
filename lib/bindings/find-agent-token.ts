import { hashToken, isUseWorthNoting } from "@/lib/access/token";
import type { TenantScope } from "@/lib/platform/database/database";
import type { Platform } from "@/lib/platform/platform";
import { type Caller, loadCaller } from "./caller";

export type FoundToken = TenantScope & { caller: Caller; tokenId: string };

type Live = { key: string; tenantId: string; version: number };

const LIVE_TOKENS = `
  SELECT "hash" AS "key", "tenantId", (SELECT "version" FROM "Tenant" WHERE "id" = "tenantId") FROM "AgentToken"
  WHERE "hash" = ANY($1) AND "revokedAt" IS NULL AND ("expiresAt" IS NULL OR "expiresAt" > now())`;

async function load(scope: TenantScope, hash: string): Promise<FoundToken> {
  const row = await scope.db.agentToken.findFirstOrThrow({ where: { hash } });
  if (isUseWorthNoting(row))
    await scope.db.agentToken.update({ where: { id: row.id }, data: { lastUsedAt: new Date() } });
  return { ...scope, caller: await loadCaller(scope, row), tokenId: row.id };
}

/** Every request asks the database whether its token stands, and for the tenant's version. The rest is cached under that. */
export async function findAgentToken({ database }: Platform, token: string): Promise<FoundToken | null> {
  const hash = hashToken(token);
  const live = await database.unsafeLookUp<Live>(LIVE_TOKENS, hash);
  if (!live) return null;
  const scope = await database.scopeAt(live.tenantId, live.version);
  return scope.cached(hash, () => load(scope, hash));
}
