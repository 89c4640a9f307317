import { hashToken, isUseWorthNoting } from "@/lib/access/token";
import type { TenantScope } from "@/lib/platform/database/database";
import { extend } from "@/lib/platform/extend";
import type { Platform } from "@/lib/platform/platform";
import { type Caller, loadCaller } from "./caller";

export type FoundToken = TenantScope & { caller: Caller; tokenId: string };

type Live = { key: string; tenantId: string; version: number; hasOpenPlans: boolean };

const LIVE_TOKENS = `
  SELECT "hash" AS "key", "tenantId", (SELECT "version" FROM "Tenant" WHERE "id" = "tenantId"), EXISTS (
    SELECT FROM "Plan" p WHERE p."tenantId" = t."tenantId" AND p."agentId" = t."agentId" AND p."endedAt" IS NULL
      AND p."principalId" = t."principalId" AND p."customerId" IS NOT DISTINCT FROM t."customerId"
  ) AS "hasOpenPlans"
  FROM "AgentToken" t
  WHERE "hash" = ANY($1) AND "revokedAt" IS NULL AND ("expiresAt" IS NULL OR "expiresAt" > now())`;

async function load(scope: TenantScope, hash: string): Promise<FoundToken> {
  const row = await scope.db.agentToken.findFirstOrThrow({ where: { hash } });
  if (isUseWorthNoting(row))
    await scope.db.agentToken.update({ where: { id: row.id }, data: { lastUsedAt: new Date() } });
  return { ...scope, caller: await loadCaller(scope, row), tokenId: row.id };
}

/**
 * Every request asks the database whether its token stands, for the tenant's version, and whether its caller has an open
 * Plan. The rest is cached under the version.
 */
export async function findAgentToken(
  { database }: Platform,
  token: string,
): Promise<(FoundToken & { hasOpenPlans: boolean }) | null> {
  const hash = hashToken(token);
  const live = await database.unsafeLookUp<Live>(LIVE_TOKENS, hash);
  if (!live) return null;
  const scope = await database.scopeAt(live.tenantId, live.version);
  return extend(await scope.cached(hash, () => load(scope, hash)), { hasOpenPlans: live.hasOpenPlans });
}
