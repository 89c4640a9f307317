import { type Member, servesCustomer } from "@/lib/access/member";
import type { Prisma } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { Problem } from "@/lib/platform/errors";
import { parseJson } from "@/lib/platform/json";
import type { Settings } from "./connection";

/** A Connection's row, with the settings of its present revision. */
export type FoundConnection = {
  row: Prisma.ConnectionGetPayload<{ include: { app: true; customer: true } }>;
  settings: Settings;
};

/** One that is tied to a customer beyond the member's own does not exist for them. */
export async function findConnection(db: Tables, member: Member, name: string): Promise<FoundConnection> {
  const row = await db.connection.findFirst({
    where: { name, removedAt: null },
    include: { app: true, customer: true },
  });
  if (!row || (row.customer && !servesCustomer(member, row.customer.key))) {
    throw new Problem("not_found", "There is no Connection of this name. Check it against the list of Connections.");
  }
  const revision = await db.connectionRevision.findFirstOrThrow({
    where: { connectionId: row.id, number: row.revision },
  });
  return { row, settings: parseJson(revision.settings) as Settings };
}
