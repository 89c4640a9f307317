import { type MemberContext, servesCustomer } from "@/lib/access/member";
import type { Connection, Settings } from "@/lib/bindings/connection";
import type { Database } from "@/lib/platform/database/database";
import { parseJson } from "@/lib/platform/json";

/** An enabled Connection to an MCP server, with what is known of the tools at its present address. */
export interface ServerConnection extends Connection {
  readonly customer: string | null;
  readonly digest: string | null;
  /** Whether the tools themselves are stored, as they are when they differed from the pins. */
  readonly hasTools: boolean;
  readonly listedAt: Date | null;
  readonly error: string | null;
}

type Row = Omit<ServerConnection, "settings"> & { settings: string; baseUrl: string | null };

const NOTHING_KNOWN = { digest: null, hasTools: false, listedAt: null, error: null };

/** Those that were tried longest ago come first. */
const selectWhere = (condition: string): string => `
  SELECT c."id", c."tenantId", c."name", c."secret" AS "sealedSecret", r."settings", u."key" AS "customer",
    l."baseUrl", l."digest", l."tools" IS NOT NULL AS "hasTools", l."listedAt", l."error"
  FROM "App" a
  JOIN "Connection" c ON (c."tenantId", c."appId") = (a."tenantId", a."id")
  JOIN "ConnectionRevision" r ON (r."tenantId", r."connectionId", r."number") = (c."tenantId", c."id", c."revision")
  LEFT JOIN "Customer" u ON (u."tenantId", u."id") = (c."tenantId", c."customerId")
  LEFT JOIN "ToolListing" l ON (l."tenantId", l."connectionId") = (c."tenantId", c."id")
  WHERE a."protocol" = 'mcp' AND a."removedAt" IS NULL AND c."removedAt" IS NULL AND NOT c."disabled" AND ${condition}
  ORDER BY l."triedAt" NULLS FIRST, c."id"`;

function connectionOf({ baseUrl, ...row }: Row): ServerConnection {
  const settings = parseJson(row.settings) as Settings;
  return { ...row, settings, ...(baseUrl !== settings.base_url && NOTHING_KNOWN) };
}

/** Without those that are tied to customers beyond the member's own. */
export async function connectionsOf({ db, member }: MemberContext, appId: string): Promise<ServerConnection[]> {
  const rows = await db.unsafeSql<Row>(selectWhere(`a."tenantId" = $1 AND a."id" = $2`), db.tenantId, appId);
  return rows.filter(({ customer }) => customer === null || servesCustomer(member, customer)).map(connectionOf);
}

/** Of all tenants. */
export async function notTriedSince(database: Database, time: Date): Promise<ServerConnection[]> {
  const isDue = `NOT a."disabled" AND COALESCE(l."triedAt", r."createdAt") <= $1`;
  return (await database.unsafeSql<Row>(selectWhere(isDue), time)).map(connectionOf);
}
