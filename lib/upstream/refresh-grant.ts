import { setTimeout as sleep } from "node:timers/promises";
import { GATEWAY } from "@/lib/audit/event";
import { recordEvent } from "@/lib/audit/record-event";
import type { TenantDb } from "@/lib/platform/database/tenant";
import { Problem } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { type Owner, openGrant, openSecret, sealGrant } from "./sealed-secret";
import { isClientCredentials, type OAuthSecret, type Secret } from "./secret";
import { type Grant, requestTokens, TOKEN_TIMEOUT_MS, type TokenResult } from "./token-endpoint";
import type { Transport } from "./transport";

/** Well past the time that asking can take, so that it runs out only for an instance that died. */
const LEASE_MS = 3 * TOKEN_TIMEOUT_MS;
const POLL_MS = 50;

export type Holder = Owner & { readonly tenantId: string; readonly name: string };

/** A Connection's secret as it is now. One that is still OAuth comes with its tokens. */
export type Held = { secret: OAuthSecret; grant: Grant } | { secret: Exclude<Secret, OAuthSecret>; grant: null };

/** The grant is dead, or was never given. Like something disabled, it waits for a person. */
export class NeedsAuthorization extends Problem {
  constructor(connection: string) {
    const cure = "An owner must authorize it with a connect link, or give it a new secret.";
    super("unavailable", `Connection "${connection}" needs authorization: the App gives it no access token. ${cure}`);
  }
}

/** Whether the gateway can get a new access token without a person. */
export function isRenewable(secret: OAuthSecret, { refreshToken }: Grant): boolean {
  return isClientCredentials(secret) || !!(refreshToken ?? secret.refresh_token);
}

/** When a grant ends for want of a refresh token, if it does. */
export function endOf(secret: OAuthSecret, grant: Grant): Date | null {
  return grant.expiresAt === null || isRenewable(secret, grant) ? null : new Date(grant.expiresAt);
}

/** Version 0.1.0 set no time for a token that came with no lifetime. */
export function isDue(secret: OAuthSecret, grant: Grant): boolean {
  return (grant.expiresAt !== null || isRenewable(secret, grant)) && (grant.refreshAt ?? 0) <= Date.now();
}

function hasExpired({ expiresAt }: Grant): boolean {
  return expiresAt !== null && expiresAt <= Date.now();
}

export function clientCredentialsRequest({ scope }: OAuthSecret): Record<string, string> {
  return { grant_type: "client_credentials", ...(scope && { scope }) };
}

async function ask(transport: Transport, secret: OAuthSecret, old: Grant | null): Promise<TokenResult> {
  if (isClientCredentials(secret)) return requestTokens(transport, secret, clientCredentialsRequest(secret));
  const refreshToken = old?.refreshToken ?? secret.refresh_token;
  if (!refreshToken) return { refusal: "no_refresh_token" };
  const result = await requestTokens(transport, secret, { grant_type: "refresh_token", refresh_token: refreshToken });
  return "grant" in result
    ? { grant: { ...result.grant, refreshToken: result.grant.refreshToken ?? refreshToken } }
    : result;
}

type Lease = { id: string; refreshingUntil: Date };

/** Only while the secret is the one that was refused. Its owner is told once, by the event. */
function markDead(db: TenantDb, lease: Lease, secret: string, reason: string): Promise<boolean> {
  return db.transaction(async (tx) => {
    const where = { ...lease, secret, needsAuthorization: false };
    if ((await tx.connection.updateMany({ where, data: { needsAuthorization: true } })).count === 0) return false;
    const { name, customer } = await tx.connection.findFirstOrThrow({ where: lease, include: { customer: true } });
    const assigned = { connectionId: lease.id, current: true, revokedAt: null };
    const [only, other] = await tx.assignment.findMany({ where: assigned, take: 2 });
    const principal = only?.scope === "principal" && !other ? only.owner : undefined;
    const about = { connection: name, principal, customer: customer?.key, data: { reason } };
    recordEvent(tx, { type: "connection.needs_authorization", actor: GATEWAY, ...about });
    return true;
  });
}

/**
 * Gives the stored tokens if they will do, and else new ones. Providers that rotate refresh tokens end the grant when
 * one is used twice, so one instance asks, under a lease, while the others wait for what it stores.
 */
export async function refreshGrant(
  { database, keyring }: Platform,
  transport: Transport,
  holder: Holder,
  options: { refused?: string; evenIfDead?: boolean },
): Promise<Held> {
  const db = database.forTenant(holder.tenantId);
  for (;;) {
    const row = await db.connection.findFirstOrThrow({ where: { id: holder.id } });
    if (row.secret === null || (row.needsAuthorization && !options.evenIfDead))
      throw new NeedsAuthorization(holder.name);
    const secret = openSecret(keyring, holder, row.secret);
    if (secret.type !== "oauth2") return { secret, grant: null };
    const stored = openGrant(keyring, holder, row.grant);
    const usable = stored?.accessToken === options.refused || row.needsAuthorization ? null : stored;
    if (usable && !isDue(secret, usable)) return { secret, grant: usable };

    const now = await db.now();
    const lease = { id: row.id, refreshingUntil: new Date(now.getTime() + LEASE_MS) };
    const isFree = [{ refreshingUntil: null }, { refreshingUntil: { lt: now } }];
    const { id, grant, needsAuthorization } = row;
    const where = { id, secret: row.secret, grant, needsAuthorization, OR: isFree };
    if ((await db.connection.updateMany({ where, data: lease })).count === 0) {
      if (usable && !hasExpired(usable)) return { secret, grant: usable };
      await sleep(POLL_MS);
      continue;
    }
    try {
      const result = await ask(transport, secret, stored);
      if ("grant" in result) {
        const data = { grant: sealGrant(keyring, holder, result.grant), needsAuthorization: false };
        // A new secret ends the lease, and tokens that came of the old one are dropped.
        if ((await db.connection.updateMany({ where: lease, data })).count > 0) return { secret, grant: result.grant };
      } else if (needsAuthorization || (await markDead(db, lease, row.secret, result.refusal))) {
        throw new NeedsAuthorization(holder.name);
      }
    } catch (error) {
      // A provider that is down need not stop calls before the access token really ends.
      if (error instanceof NeedsAuthorization || !usable || hasExpired(usable)) throw error;
      return { secret, grant: usable };
    } finally {
      await db.connection.updateMany({ where: lease, data: { refreshingUntil: null } });
    }
  }
}
