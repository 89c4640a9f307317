import { firstIdAt } from "@/lib/audit/event-ids";
import type { Database } from "@/lib/platform/database/database";

const AT_ONCE = 1_000;

/** Drops the calls of each day that ended before a time. It yields after each batch, with about the number deleted. */
export async function* purgeCalls(database: Database, before: Date): AsyncGenerator<number> {
  for (;;) {
    const [day] = await database.unsafeSql<{ rows: number | null }>("SELECT drop_call_day($1) AS rows", before);
    if (typeof day?.rows !== "number") break;
    yield day.rows;
  }
  yield* purgeCallsAmongEvents(database, before);
}

/** Version 0.1.0 kept calls with the other events. Moving them would have held up the upgrade. */
async function* purgeCallsAmongEvents(database: Database, before: Date): AsyncGenerator<number> {
  const old = (tenant: string, most: number): string =>
    `SELECT "id" FROM "AuditEvent" WHERE "tenantId" = ${tenant} AND "type" = 'call' AND "id" < $1 AND "sequence" IS NULL
     ORDER BY "id" LIMIT ${most}`;
  const cut = firstIdAt(before.getTime());
  const tenants = await database.unsafeSql<{ id: string }>(
    `SELECT t."id" FROM "Tenant" t, LATERAL (${old('t."id"', 1)}) oldest`,
    cut,
  );
  // Tenants take turns, so that a long backlog of one keeps no other's events past their time.
  for (const tenant of tenants) {
    const { length } = await database.unsafeSql(
      `DELETE FROM "AuditEvent" WHERE "tenantId" = $2 AND "id" = ANY(ARRAY(${old("$2", AT_ONCE)})) RETURNING 1`,
      cut,
      tenant.id,
    );
    if (length === AT_ONCE) tenants.push(tenant);
    yield length;
  }
}

/** Only from the start of the chain, and the head keeps the last link that went, so that the rest still verifies. */
function purgeOldestLinks(database: Database, tenantId: string, before: Date): Promise<number> {
  return database.forTenant(tenantId).transaction(async (tx) => {
    await tx.lock("clear the audit log");
    const { clearedSequence } = await tx.auditHead.findFirstOrThrow();
    const links = await tx.auditEvent.findMany({
      where: { sequence: { gt: clearedSequence } },
      select: { sequence: true, hash: true, at: true },
      orderBy: { sequence: "asc" },
      take: AT_ONCE,
    });
    const firstKept = links.findIndex(({ at }) => at >= before);
    const last = firstKept < 0 ? links.at(-1) : links[firstKept - 1];
    if (!last?.sequence || !last.hash) return 0;
    await tx.auditHead.updateMany({ data: { clearedSequence: last.sequence, clearedHash: last.hash } });
    return (await tx.auditEvent.deleteMany({ where: { sequence: { gt: clearedSequence, lte: last.sequence } } })).count;
  });
}

/** The same for the events of the chain. */
export async function* purgeChains(database: Database, before: Date): AsyncGenerator<number> {
  const tenants = await database.unsafeSql<{ id: string }>(
    `SELECT h."tenantId" AS "id" FROM "AuditHead" h, LATERAL (
       SELECT "at" FROM "AuditEvent" WHERE "tenantId" = h."tenantId" AND "sequence" > h."clearedSequence"
       ORDER BY "sequence" LIMIT 1) oldest
     WHERE oldest."at" < $1`,
    before,
  );
  for (const tenant of tenants) {
    const count = await purgeOldestLinks(database, tenant.id, before);
    if (count === AT_ONCE) tenants.push(tenant);
    yield count;
  }
}
