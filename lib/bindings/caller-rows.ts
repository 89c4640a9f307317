import type { Statement } from "@/lib/access/policy";
import type { TenantScope } from "@/lib/platform/database/database";
import { rowFromJson } from "@/lib/platform/database/json-rows";
import { EACH_KEY } from "@/lib/platform/database/planned-once";
import type {
  AgentRow,
  AppRow,
  ConnectionRow,
  CustomerRow,
  DeploymentRow,
  MemberRow,
  RunRow,
} from "@/lib/platform/database/rows";
import type { Platform } from "@/lib/platform/platform";
import { crnOf } from "./crn";

export type CallerScope = TenantScope & Pick<Platform, "database">;

/** Where a binding leads now. `settings` are those of the Connection's present revision. */
export type Bound = { connection: ConnectionRow; app: AppRow; settings: string; assignmentId: string | null };

/** All that a caller's first call needs. What has been removed is null. */
export interface CallerRows {
  readonly agent: AgentRow | null;
  readonly principal: MemberRow | null;
  readonly customer: CustomerRow | null;
  readonly deployment: DeploymentRow;
  readonly roles: Record<string, string[]> | null;
  /** By Policy. */
  readonly statements: Statement[][];
  /** By binding. One that leads nowhere is left out. */
  readonly bound: Record<string, Bound>;
  /** The caller's newest implicit Run, which may have other pins than those that hold now. */
  readonly run: Pick<RunRow, "id" | "implicitKey" | "expiresAt"> | null;
}

/** An Assignment is looked for at exactly the declared scope: a fallback would hand one owner another's credential. */
const BOUND = `
  SELECT json_object_agg(b.key, json_build_object(
    'connection', to_json(conn), 'app', to_json(app), 'settings', rev."settings", 'assignmentId', given."id"))
  FROM jsonb_each(d."manifest" -> 'bindings') b
  CROSS JOIN LATERAL (SELECT COALESCE(b.value ->> 'scope', 'tenant') AS scope, b.value ->> 'crn' AS crn) declared
  LEFT JOIN LATERAL (
    SELECT "id", "connectionId" FROM "Assignment"
    WHERE declared.crn IS NULL AND "tenantId" = k.tenant AND "scope" = declared.scope::"Scope" AND "key" = b.value ->> 'key'
      AND "owner" = CASE declared.scope WHEN 'customer' THEN c."key" WHEN 'principal' THEN m."email" ELSE '' END
      AND "current" AND "revokedAt" IS NULL LIMIT 1) given ON true
  JOIN "Connection" conn ON conn."id" = COALESCE(given."connectionId", (
    SELECT "id" FROM "Connection"
    WHERE "tenantId" = k.tenant AND starts_with(declared.crn, k.prefix) AND "name" = substr(declared.crn, length(k.prefix) + 1)))
  JOIN "App" app ON app."id" = conn."appId"
  JOIN "ConnectionRevision" rev ON (rev."tenantId", rev."connectionId", rev."number") = (k.tenant, conn."id", conn."revision")`;

const CALLER_ROWS = `
  SELECT k.key, to_json(a) AS "agent", to_json(m) AS "principal", to_json(c) AS "customer", to_json(d) AS "deployment",
    (SELECT json_object_agg("name", "permissions") FROM "Role" WHERE "tenantId" = k.tenant AND "name" = ANY(m."roles")) AS "roles",
    (SELECT COALESCE(json_agg("statements" ORDER BY "name"), '[]') FROM "Policy"
      WHERE "tenantId" = k.tenant AND "name" = ANY(ARRAY(SELECT jsonb_array_elements_text(d."manifest" -> 'policies')))) AS "statements",
    COALESCE((${BOUND}), '{}') AS "bound",
    (SELECT json_build_object('id', "id", 'implicitKey', "implicitKey", 'expiresAt', "expiresAt") FROM "Run"
      WHERE "tenantId" = k.tenant AND "agentId" = k.agent AND "principalId" = k.principal
        AND COALESCE("customerId", '') = k.customer AND "implicitKey" IS NOT NULL ORDER BY "id" DESC LIMIT 1) AS "run"
  FROM (
    SELECT key, split_part(key, ' ', 1) AS tenant, split_part(key, ' ', 2) AS prefix, split_part(key, ' ', 3) AS agent,
      split_part(key, ' ', 4) AS principal, split_part(key, ' ', 5) AS customer
    FROM ${EACH_KEY} key) k
  LEFT JOIN "Agent" a ON (a."tenantId", a."id") = (k.tenant, k.agent) AND a."removedAt" IS NULL
  LEFT JOIN "Member" m ON (m."tenantId", m."id") = (k.tenant, k.principal) AND m."removedAt" IS NULL
  LEFT JOIN "Customer" c ON (c."tenantId", c."id") = (k.tenant, k.customer) AND c."removedAt" IS NULL
  LEFT JOIN "Deployment" d ON (d."tenantId", d."agentId", d."number") = (k.tenant, a."id", a."deployment")`;

/** One statement, since a quiet caller's every call is a first one. */
export async function readCallerRows({ tenant, database }: CallerScope, callerKey: string): Promise<CallerRows> {
  const key = `${tenant.id} ${crnOf(tenant.slug, "")} ${callerKey}`;
  const rows = await database.unsafeLookUp<CallerRows & { key: string }>(CALLER_ROWS, key);
  if (!rows) throw new Error("The statement gives a row for each key");
  const bound = Object.values(rows.bound).flatMap(({ connection, app }) => [connection, app]);
  for (const row of [rows.agent, rows.principal, rows.customer, rows.deployment, rows.run, ...bound]) rowFromJson(row);
  return rows;
}
