import { beyondRights, loadRoles, permissionsOf } from "@/lib/access/member";
import { BUILT_IN_ROLES } from "@/lib/access/permissions";
import type { MemberRow } from "@/lib/platform/database/rows";
import { Problem } from "@/lib/platform/errors";
import { type Applying, indexBy, isSame, lookUp, noteChange, noteFault, noteRemoval } from "./applying";
import type { Located } from "./schema";

/** Nobody grants what they do not hold, nor takes it from someone who does. */
function requireWithinRights(
  { member }: Applying,
  path: string,
  permissions: readonly string[],
  customers = member.customers,
): void {
  const excess = beyondRights(member, { permissions, customers });
  if (!excess) return;
  const message = `This entry grants or takes away ${excess}.`;
  throw new Problem("forbidden", `${path}: ${message} Ask an owner to apply it.`, { issues: [{ path, message }] });
}

export async function applyRoles(applying: Applying, entries: readonly Located<"roles">[]): Promise<void> {
  const { tx } = applying;
  const roles = await loadRoles(tx);
  for (const { removed, entry, path } of entries) {
    const { name } = entry;
    const old = roles.get(name);
    if (BUILT_IN_ROLES.has(name)) {
      noteFault(applying, `${path}/name`, `The role "${name}" is built in and cannot be changed. Choose another name.`);
      continue;
    }
    if (removed ? !old : old && isSame(old, entry.permissions)) continue;
    requireWithinRights(applying, path, [...(old ?? []), ...(removed ? [] : entry.permissions)]);
    await tx.role.deleteMany({ where: { name } });
    if (!removed) {
      await tx.role.create({ data: entry });
      noteChange(applying, "role", name, old !== undefined, { permissions: entry.permissions });
      continue;
    }
    // So that a later role of the same name does not fall to the old one's members.
    for (const { id, roles: held } of await tx.member.findMany({ where: { roles: { has: name } } })) {
      await tx.member.update({ where: { id }, data: { roles: held.filter((each) => each !== name) } });
    }
    noteRemoval(applying, "role", name);
  }
}

/** Nothing of the old membership comes back if the address is added again. */
async function removeMember(applying: Applying, { id, email, accountId }: MemberRow): Promise<void> {
  const { tx, now } = applying;
  const revoked = { revokedAt: now };
  await tx.agentToken.updateMany({ where: { principalId: id, revokedAt: null }, data: revoked });
  await tx.assignment.updateMany({ where: { scope: "principal", owner: email, revokedAt: null }, data: revoked });
  await tx.invitation.deleteMany({ where: { memberId: id } });
  if (accountId) {
    await tx.unsafeShared.personalToken.updateMany({
      where: { accountId, onlyTenantId: tx.tenantId, revokedAt: null },
      data: revoked,
    });
  }
  await tx.member.update({ where: { id }, data: { removedAt: now, accountId: null, roles: [] } });
  noteRemoval(applying, "member", email);
}

export async function applyMembers(applying: Applying, entries: readonly Located<"members">[]): Promise<void> {
  const { tx } = applying;
  const roles = await loadRoles(tx);
  const customers = indexBy(await tx.customer.findMany({ where: { removedAt: null } }), (row) => row.key);
  const rows = indexBy(
    await tx.member.findMany({ where: { email: { in: entries.map(({ entry }) => entry.email) } } }),
    (row) => row.email,
  );
  for (const { removed, entry, path } of entries) {
    const row = rows.get(entry.email);
    const live = row?.removedAt === null ? row : undefined;
    if (
      removed
        ? !live
        : live &&
          isSame([live.roles, live.customers, live.attributes], [entry.roles, entry.customers, entry.attributes])
    )
      continue;
    if (live) requireWithinRights(applying, path, permissionsOf(roles, live.roles), live.customers);
    if (removed) {
      if (live) await removeMember(applying, live);
      continue;
    }
    for (const [at, name] of entry.roles.entries()) lookUp(applying, `${path}/roles/${at}`, "role", roles, name);
    for (const [at, key] of entry.customers.entries()) {
      if (!live?.customers.includes(key)) lookUp(applying, `${path}/customers/${at}`, "customer", customers, key);
    }
    requireWithinRights(applying, path, permissionsOf(roles, entry.roles), entry.customers);
    await (row
      ? tx.member.update({ where: { id: row.id }, data: { ...entry, removedAt: null } })
      : tx.member.create({ data: entry }));
    const { email, ...detail } = entry;
    noteChange(applying, "member", email, live !== undefined, detail);
  }
  const owners = { roles: { has: "owner" }, accountId: { not: null }, customers: { isEmpty: true }, removedAt: null };
  if ((await tx.member.count({ where: owners })) === 0) {
    noteFault(
      applying,
      "/members",
      "This would leave the tenant with no owner who can sign in. Invite another owner first.",
    );
  }
}
