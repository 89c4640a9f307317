import { asCrn, connectionNameIn, crnOf } from "@/lib/bindings/crn";
import type { ConnectionRow, Prisma, Scope } from "@/lib/platform/database/rows";
import { type Applying, indexBy, lookUp, noteChange, noteFault, noteRemoval } from "./applying";
import { notThisTenants } from "./connection-patterns";
import { type Located, ownerOf } from "./schema";

type Slot = { key: string; scope: Scope; owner: string };
type Known = { owners: Record<Scope, Map<string, string>>; connections: Map<string, ConnectionRow> };

function nameOf({ key, scope, owner }: Slot): string {
  return `${key} for ${scope} ${owner}`.trim();
}

async function loadKnown({ tx }: Applying): Promise<Known> {
  const where = { removedAt: null };
  return {
    owners: {
      tenant: new Map([["", ""]]),
      customer: new Map((await tx.customer.findMany({ where })).map((row) => [row.key, row.id])),
      principal: new Map((await tx.member.findMany({ where })).map((row) => [row.email, row.id])),
    },
    connections: indexBy(await tx.connection.findMany({ where }), (row) => row.name),
  };
}

function connectionFor(
  applying: Applying,
  known: Known,
  path: string,
  { scope, owner }: Slot,
  crn: string,
): ConnectionRow | undefined {
  if ((scope === "tenant") !== (owner === "")) {
    return noteFault(
      applying,
      `${path}/owner`,
      scope === "tenant" ? "The tenant's scope has no owner. Leave it out." : `Missing. Name the ${scope}.`,
    );
  }
  const ownerId = lookUp(
    applying,
    `${path}/owner`,
    scope === "principal" ? "member" : scope,
    known.owners[scope],
    owner,
  );
  const name = connectionNameIn(crn, applying.slug);
  if (name === null)
    return noteFault(applying, `${path}/crn`, crn ? notThisTenants(crn) : "Missing. Name the Connection.");
  const connection = lookUp(applying, `${path}/crn`, "Connection", known.connections, name);
  if (scope !== "customer" || !connection?.customerId || connection.customerId === ownerId) return connection;
  return noteFault(applying, `${path}/crn`, "This Connection is tied to another customer.");
}

export async function applyAssignments(applying: Applying, entries: readonly Located<"assignments">[]): Promise<void> {
  const { tx, now, member } = applying;
  const known = await loadKnown(applying);
  const where = { current: true, key: { in: [...new Set(entries.map(({ entry }) => entry.key))] } };
  const rows = indexBy(await tx.assignment.findMany({ where, include: { connection: true } }), nameOf);
  const created: Prisma.AssignmentCreateManyInput[] = [];
  const replaced: string[] = [];
  for (const { removed, entry, path } of entries) {
    const { key, scope } = entry;
    const slot = { key, scope, owner: ownerOf(entry) };
    const detail = { ...slot, ...(scope === "customer" && { customer: slot.owner }) };
    const row = rows.get(nameOf(slot));
    const isLive = row !== undefined && row.revokedAt === null;
    if (removed || entry.revoked) {
      if (!isLive) continue;
      await tx.assignment.updateMany({ where: { ...slot, revokedAt: null }, data: { revokedAt: now } });
      noteRemoval(applying, "assignment", nameOf(slot), { ...detail, connection: row.connection.name });
      continue;
    }
    const crn = asCrn(entry.crn ?? "", applying.slug);
    if (isLive && crn === crnOf(applying.slug, row.connection.name)) continue;
    const connection = connectionFor(applying, known, path, slot, crn);
    if (!connection) continue;
    const revision = (row?.revision ?? 0) + 1;
    if (row) replaced.push(row.id);
    created.push({ ...slot, revision, current: true, connectionId: connection.id, createdBy: member.email });
    noteChange(applying, "assignment", nameOf(slot), isLive, { ...detail, revision, connection: connection.name });
  }
  await tx.unsafeSql(
    'UPDATE "Assignment" SET current = NULL WHERE "tenantId" = $1 AND id = ANY($2)',
    tx.tenantId,
    replaced,
  );
  await tx.assignment.createMany({ data: created });
}
