import { beyondRights, loadRoles, permissionsOf } from "@/lib/access/member";
import { BUILT_IN_ROLES } from "@/lib/access/permissions";
import type { MemberRow, Prisma } from "@/lib/platform/database/rows";
import { Problem } from "@/lib/platform/errors";
import { type Applying, indexBy, isSame, lookUp, noteChange, noteFault, noteRemoval, noteWarning } from "./applying";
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
    const holders = await tx.member.findMany({ where: { roles: { has: name } }, orderBy: { email: "asc" } });
    // A role reaches as far as those who hold it.
    for (const { customers } of holders) requireWithinRights(applying, path, [], customers);
    await tx.role.deleteMany({ where: { name } });
    if (!removed) {
      await tx.role.create({ data: entry });
      noteChange(applying, "role", name, old !== undefined, { permissions: entry.permissions });
      continue;
    }
    // So that a later role of the same name does not fall to the old one's members.
    for (const { id, email, roles: held } of holders) {
      noteWarning(applying, path, `The member ${email} loses the role "${name}".`);
      await tx.member.update({ where: { id }, data: { roles: held.filter((each) => each !== name) } });
    }
    noteRemoval(applying, "role", name);
    applying.removed.role.set(name, path);
  }
}

/** Nothing of the old membership comes back if the address is added again. */
async function removeMember(applying: Applying, { id, email, accountId }: MemberRow): Promise<void> {
  const { tx, now } = applying;
  const revoked = { revokedAt: now };
  await tx.agentToken.updateMany({ where: { principalId: id, revokedAt: null }, data: revoked });
  await tx.assignment.updateMany({ where: { scope: "principal", owner: email, revokedAt: null }, data: revoked });
  await tx.connectLink.deleteMany({ where: { OR: [{ creatorId: id }, { scope: "principal", owner: email }] } });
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

function standingOf({ roles, customers, attributes }: Pick<MemberRow, "roles" | "customers" | "attributes">): unknown {
  return [roles, customers, attributes];
}

export async function applyMembers(applying: Applying, entries: readonly Located<"members">[]): Promise<void> {
  const { tx } = applying;
  const roles = await loadRoles(tx);
  const customers = indexBy(await tx.customer.findMany({ where: { removedAt: null } }), (row) => row.key);
  const rows = indexBy(
    await tx.member.findMany({ where: { email: { in: entries.map(({ entry }) => entry.email) }, removedAt: null } }),
    (row) => row.email,
  );
  const created: Prisma.MemberCreateManyInput[] = [];
  for (const { removed, entry, path } of entries) {
    const live = rows.get(entry.email);
    if (removed ? !live : live && isSame(standingOf(live), standingOf(entry))) continue;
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
    if (live) await tx.member.update({ where: { id: live.id }, data: entry });
    else created.push(entry);
    const { email, ...detail } = entry;
    noteChange(applying, "member", email, live !== undefined, detail);
  }
  await tx.member.createMany({ data: created });
  const owners = { roles: { has: "owner" }, accountId: { not: null }, customers: { isEmpty: true }, removedAt: null };
  // With no provider left, one who came by single sign-on has no way in.
  const ssoOnly = (await tx.identityProvider.count()) > 0 ? undefined : false;
  if ((await tx.member.count({ where: { ...owners, ssoOnly } })) === 0) {
    noteFault(
      applying,
      "/members",
      "This would leave the tenant with no owner who can sign in. Invite another owner first.",
    );
  }
}
