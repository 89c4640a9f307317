import type { CustomerRow, Prisma } from "@/lib/platform/database/rows";
import { removeConnectionsAlong } from "./apply-connections";
import { type Applying, indexBy, isSame, noteChange, noteRemoval } from "./applying";
import type { Located } from "./schema";

/** Members who are limited to this customer stay limited: an empty list would mean all customers. */
async function removeCustomer(applying: Applying, { id, key }: CustomerRow, path: string): Promise<void> {
  const { tx, now } = applying;
  const tied = await tx.connection.findMany({ where: { customerId: id, removedAt: null }, orderBy: { name: "asc" } });
  await removeConnectionsAlong(applying, tied, path);
  await tx.assignment.updateMany({
    where: { scope: "customer", owner: key, revokedAt: null },
    data: { revokedAt: now },
  });
  await tx.connectLink.deleteMany({ where: { scope: "customer", owner: key } });
  await tx.agentToken.updateMany({ where: { customerId: id, revokedAt: null }, data: { revokedAt: now } });
  await tx.customer.update({ where: { id }, data: { removedAt: now, name: key, attributes: {} } });
  noteRemoval(applying, "customer", key);
}

/** A limit that names a removed customer must not admit its member to a new one with that key. */
async function releaseKey(applying: Applying, { id, key }: CustomerRow): Promise<void> {
  const { tx } = applying;
  for (const member of await tx.member.findMany({ where: { customers: { has: key }, removedAt: null } })) {
    const others = member.customers.filter((each) => each !== key);
    const customers = others.length > 0 ? others : [`${key.slice(0, 40)}-removed-${id.slice(-8)}`];
    await tx.member.update({ where: { id: member.id }, data: { customers } });
    noteChange(applying, "member", member.email, true, { customers });
  }
}

export async function applyCustomers(applying: Applying, entries: readonly Located<"customers">[]): Promise<void> {
  const { tx } = applying;
  const where = { key: { in: entries.map(({ entry }) => entry.key) } };
  // Of the rows that have had one key, the live one comes last.
  const orderBy = { removedAt: { sort: "asc", nulls: "last" } } as const;
  const rows = indexBy(await tx.customer.findMany({ where, orderBy }), (row) => row.key);
  const created: Prisma.CustomerCreateManyInput[] = [];
  for (const { removed, entry, path } of entries) {
    const row = rows.get(entry.key);
    const isLive = row !== undefined && row.removedAt === null;
    if (removed) {
      if (isLive) await removeCustomer(applying, row, path);
      continue;
    }
    const { key, name = key, attributes } = entry;
    if (isLive && isSame([row.name, row.attributes], [name, attributes])) continue;
    if (row && !isLive) await releaseKey(applying, row);
    if (isLive) await tx.customer.update({ where: { id: row.id }, data: { name, attributes } });
    else created.push({ key, name, attributes });
    noteChange(applying, "customer", key, isLive, { name, attributes });
  }
  await tx.customer.createMany({ data: created });
}
