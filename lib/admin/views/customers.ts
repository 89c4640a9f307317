import { z } from "zod";
import { attributesSchema } from "@/lib/access/member";
import { stateOf, versionSchema } from "@/lib/apply/versions";
import type { Prisma } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { pageOf } from "@/lib/platform/schemas";
import { containing, type SearchQuery } from "./listing";

export const customerViewSchema = z.object({
  key: z.string(),
  name: z.string(),
  attributes: attributesSchema,
  version: versionSchema,
});
export type CustomerView = z.output<typeof customerViewSchema>;

export function customersLike({ search, cursor }: SearchQuery): Prisma.CustomerWhereInput {
  return { removedAt: null, key: { gt: cursor }, OR: [{ key: containing(search) }, { name: containing(search) }] };
}

export async function listCustomers(
  db: Tables,
  query: SearchQuery,
): Promise<{ customers: CustomerView[]; next_cursor: string | null }> {
  const { limit } = query;
  const found = await db.customer.findMany({ where: customersLike(query), orderBy: { key: "asc" }, take: limit + 1 });
  const { rows, next_cursor } = pageOf(found, limit, (row) => row.key);
  const customers = rows.map((row) => ({ key: row.key, ...stateOf.customer(row) }));
  return { customers, next_cursor };
}
