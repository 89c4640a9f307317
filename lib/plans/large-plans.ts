import pLimit from "p-limit";
import type { Tables } from "@/lib/platform/database/tenant";
import { Lanes } from "@/lib/platform/lanes";

const LARGE_BYTES = 2 * 1024 * 1024;

/** The database knows a value's length without reading it. */
const BYTES = `SELECT COALESCE(sum(octet_length("content")::bigint + octet_length("baseline")
    + COALESCE(octet_length("record"), 0) + COALESCE(octet_length("result"), 0)), 0)::float8 AS "bytes"
  FROM "Step" WHERE "tenantId" = $1 AND "planId" = ANY($2)`;

// A tenant has one place in the server's queue, so that a crowd of its readers delays no other tenant by more than one.
const tenants = new Lanes(1);
const server = pLimit(1);
const askingApps = new Lanes(1);

type Turn = <Result>(context: { db: Tables }, planId: string, work: () => Promise<Result>) => Promise<Result>;

export async function areLarge(db: Tables, planIds: readonly string[]): Promise<boolean> {
  const [row] = await db.unsafeSql<{ bytes: number }>(BYTES, db.tenantId, planIds);
  return (row?.bytes ?? 0) > LARGE_BYTES;
}

/**
 * For work that loads all of a Plan's Steps. A Plan at its limit takes a third of a small heap, so large ones take turns.
 * Never call it within a transaction, or within itself.
 */
export const inTurn: Turn = async ({ db }, planId, work) =>
  (await areLarge(db, [planId])) ? tenants.run(db.tenantId, () => server(work)) : work();

/** The same for work that also waits for an App, which must hold up neither a vote nor another tenant. */
export const inTurnWithApp: Turn = async ({ db }, planId, work) =>
  (await areLarge(db, [planId])) ? askingApps.run(db.tenantId, work) : work();
