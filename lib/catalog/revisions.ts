import { z } from "zod";
import { readContract } from "@/lib/bindings/contracts";
import { compareRevisions, differenceSchema } from "@/lib/contract/schema/compare-revisions";
import type { Contract } from "@/lib/contract/schema/contract";
import type { AppRow } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { invalidInput, Problem } from "@/lib/platform/errors";
import { type Json, stringifyJson } from "@/lib/platform/json";
import { pageOf, timeSchema } from "@/lib/platform/schemas";

export const revisionSchema = z.object({ hash: z.string(), created_by: z.string(), created_at: timeSchema });
export type Revision = z.output<typeof revisionSchema>;

export const contractJsonSchema = z.string().describe("The Contract as JSON text, which keeps large integers whole.");

export const revisionViewSchema = z.object({
  contract_json: contractJsonSchema,
  differences: z.array(differenceSchema).describe('What changed since the revision named by "against".'),
});
export type RevisionView = z.output<typeof revisionViewSchema>;

export async function listRevisions(
  db: Tables,
  { id: appId }: AppRow,
  { limit, cursor }: { limit: number; cursor?: string },
): Promise<{ revisions: Revision[]; next_cursor: string | null }> {
  const select = { hash: true, createdBy: true, createdAt: true };
  const last =
    cursor === undefined ? undefined : await db.appRevision.findFirst({ where: { appId, hash: cursor }, select });
  if (last === null) throw invalidInput([{ path: "/cursor", message: "Give next_cursor unchanged." }]);
  const older = last && [{ createdAt: { lt: last.createdAt } }, { createdAt: last.createdAt, hash: { lt: last.hash } }];
  const found = await db.appRevision.findMany({
    where: { appId, OR: older },
    select,
    orderBy: [{ createdAt: "desc" }, { hash: "desc" }],
    take: limit + 1,
  });
  const { rows, next_cursor } = pageOf(found, limit, (row) => row.hash);
  const revisions = rows.map((row) => ({
    hash: row.hash,
    created_by: row.createdBy,
    created_at: row.createdAt.toISOString(),
  }));
  return { revisions, next_cursor };
}

async function findRevision(db: Tables, app: AppRow, hash: string): Promise<Contract> {
  if (await db.appRevision.count({ where: { appId: app.id, hash } })) return readContract(db, app.id, hash);
  throw new Problem("not_found", `The App "${app.key}" has no such revision. Check the hash.`);
}

export async function showRevision(db: Tables, app: AppRow, hash: string, against?: string): Promise<RevisionView> {
  const contract = await findRevision(db, app, hash);
  const differences = against === undefined ? [] : compareRevisions(await findRevision(db, app, against), contract);
  return { contract_json: stringifyJson(contract as Json), differences };
}
