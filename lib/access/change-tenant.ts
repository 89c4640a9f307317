import type { TenantDb, Tx } from "@/lib/platform/database/tenant";

/**
 * The transaction for any change of who may do what. Raising the version puts such changes in order and outdates
 * every instance's cache, so that the next request anywhere sees the change.
 */
export function changeTenant<Result>(db: TenantDb, work: (tx: Tx) => Promise<Result>): Promise<Result> {
  return db.transaction(async (tx) => {
    await tx.unsafeShared.tenant.update({ where: { id: tx.tenantId }, data: { version: { increment: 1 } } });
    return work(tx);
  });
}
