import { hashToken, isUseWorthNoting } from "@/lib/access/token";
import type { TenantScope } from "@/lib/platform/database/database";
import { rowFromJson } from "@/lib/platform/database/json-rows";
import { EACH_KEY } from "@/lib/platform/database/planned-once";
import { extend } from "@/lib/platform/extend";
import type { Platform } from "@/lib/platform/platform";
import { type Caller, type CallerIds, loadCaller } from "./caller";

export type FoundToken = TenantScope & { caller: Caller; tokenId: string };

/** `rows` is JSON text, which only a first call parses. */
type Live = { key: string; tenantId: string; version: number; hasOpenPlans: boolean; rows: string };
type Rows = { tenant: TenantScope["tenant"]; token: CallerIds & { id: string; lastUsedAt: Date | null } };

const LIVE_TOKENS = `
  SELECT t."hash" AS "key", t."tenantId", tenant."version", EXISTS (
    SELECT FROM "Plan" p WHERE p."tenantId" = t."tenantId" AND p."agentId" = t."agentId" AND p."endedAt" IS NULL
      AND p."principalId" = t."principalId" AND p."customerId" IS NOT DISTINCT FROM t."customerId"
  ) AS "hasOpenPlans", json_build_object('tenant', tenant, 'token', json_build_object('id', t."id", 'agentId', t."agentId",
    'principalId', t."principalId", 'customerId', t."customerId", 'lastUsedAt', t."lastUsedAt"))::text AS "rows"
  FROM "AgentToken" t JOIN "Tenant" tenant ON tenant."id" = t."tenantId"
  WHERE t."hash" IN (SELECT ${EACH_KEY}) AND t."revokedAt" IS NULL AND (t."expiresAt" IS NULL OR t."expiresAt" > now())`;

async function load({ database, log }: Platform, live: Live): Promise<FoundToken> {
  const { tenant, token } = JSON.parse(live.rows) as Rows;
  const scope = database.scopeOf(rowFromJson(tenant));
  const caller = await loadCaller({ ...scope, database }, token);
  if (isUseWorthNoting(rowFromJson(token))) {
    const noted = scope.db.agentToken.update({ where: { id: token.id }, data: { lastUsedAt: new Date() } });
    // "Never used" is what an owner revokes by, so only a later use may show a moment late.
    if (token.lastUsedAt === null) await noted;
    else noted.catch((err) => log.warn({ err }, "A token's use could not be noted"));
  }
  return { ...scope, caller, tokenId: token.id };
}

/**
 * Every request asks the database whether its token stands, for the tenant's version, and whether its caller has an open
 * Plan. The rest is cached under the version.
 */
export async function findAgentToken(
  platform: Platform,
  token: string,
): Promise<(FoundToken & { hasOpenPlans: boolean }) | null> {
  const { database } = platform;
  const live = await database.unsafeLookUp<Live>(LIVE_TOKENS, hashToken(token));
  if (!live) return null;
  const found = await database.cachedAt(live.tenantId, live.version, live.key, () => load(platform, live));
  return extend(found, { hasOpenPlans: live.hasOpenPlans });
}
