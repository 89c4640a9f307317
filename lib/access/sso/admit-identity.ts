import { changeTenant } from "@/lib/access/change-tenant";
import { loadRoles } from "@/lib/access/member";
import { accountFor, type Person, personOf } from "@/lib/access/person";
import { GATEWAY } from "@/lib/audit/event";
import { recordEvent } from "@/lib/audit/record-event";
import type { MemberRow } from "@/lib/platform/database/rows";
import type { TenantDb, Tx } from "@/lib/platform/database/tenant";
import { Problem } from "@/lib/platform/errors";
import { isObject } from "@/lib/platform/json";
import { emailSchema } from "@/lib/platform/schemas";
import type { Claims } from "./client";
import type { Provider } from "./provider";

function refuse(why: string): never {
  throw new Problem("forbidden", why);
}

function verifiedEmail(provider: Provider, claims: Claims): string {
  const { data: email } = emailSchema.safeParse(claims.email);
  if (!email) refuse("The provider gave no email address. Ask an owner to check its scopes.");
  const isTrusted = provider.trusted_domains?.some((domain) => email.endsWith(`@${domain}`));
  if (isTrusted || String(claims[provider.verified_claim]) === "true") return email;
  refuse(`The provider has not verified ${email}. Verify it there, or ask an owner to trust its domain.`);
}

async function rolesFromGroups(tx: Tx, provider: Provider, claims: Claims): Promise<string[]> {
  // To take that for "in no group" would remove the person's roles, and to keep them would outlast their removal.
  if (provider.groups.length > 0 && isObject(claims._claim_names) && provider.groups_claim in claims._claim_names) {
    const cure = "An owner must have it send only the groups that are assigned to this application.";
    refuse(`You are in more groups than the provider will list, so your roles cannot be worked out. ${cure}`);
  }
  const groups = [claims[provider.groups_claim]].flat();
  const known = await loadRoles(tx);
  const roles = provider.groups.flatMap(({ group, roles }) => (groups.includes(group) ? roles : []));
  return [...new Set(roles)].filter((role) => known.has(role));
}

/** The member whom this identity is, or becomes now. */
async function memberFor(tx: Tx, provider: Provider, claims: Claims, hasRoles: boolean): Promise<MemberRow> {
  const { issuer } = provider;
  const identity = { issuer, subject: claims.sub };
  // Version 0.1.0 kept the row of a member who was added again, and with it the identity.
  await tx.identity.deleteMany({ where: { issuer, member: { accountId: null, removedAt: null } } });
  let member = (await tx.identity.findFirst({ where: identity, include: { member: true } }))?.member;
  if (member?.removedAt && (await tx.member.count({ where: { email: member.email, removedAt: null } })) > 0) {
    // The address has been added again, and nothing of the old membership counts.
    await tx.identity.deleteMany({ where: identity });
    member = undefined;
  }
  if (!member) {
    const email = verifiedEmail(provider, claims);
    member =
      (await tx.member.findFirst({ where: { email }, orderBy: { removedAt: { sort: "desc", nulls: "first" } } })) ??
      (hasRoles
        ? await tx.member.create({ data: { email, roles: [], customers: [], attributes: {} } })
        : refuse(`${email} is no member here, and in no group that has a role. Ask an owner to add you.`));
    if (await tx.identity.count({ where: { issuer, memberId: member.id } }))
      refuse(`${email} belongs to someone else at this provider. Ask an owner to remove the member and add it again.`);
    await tx.identity.create({ data: { ...identity, memberId: member.id } });
  }
  return member.removedAt
    ? refuse(`${member.email} was removed from this tenant. Ask an owner to add you again.`)
    : member;
}

/** Roles that no group names are left alone, and so is the last owner's. */
async function followGroups(tx: Tx, provider: Provider, member: MemberRow, granted: readonly string[]): Promise<void> {
  const managed = new Set(provider.groups.flatMap(({ roles }) => roles));
  const owners = { roles: { has: "owner" }, accountId: { not: null }, customers: { isEmpty: true }, removedAt: null };
  if ((await tx.member.count({ where: { ...owners, id: { not: member.id } } })) === 0) managed.delete("owner");
  const roles = [
    ...new Set([...member.roles.filter((role) => !managed.has(role) || granted.includes(role)), ...granted]),
  ];
  if (roles.join() === member.roles.join()) return;
  await tx.member.update({ where: { id: member.id }, data: { roles } });
  const data = { kind: "member", name: member.email, roles, provider: provider.name };
  recordEvent(tx, { type: "config.changed", actor: GATEWAY, outcome: "updated", data });
}

/** A tenant chooses its own provider, so what that provider says counts in that tenant alone. */
export function admitIdentity(db: TenantDb, provider: Provider, claims: Claims): Promise<Person> {
  return changeTenant(db, async (tx) => {
    const roles = await rolesFromGroups(tx, provider, claims);
    const member = await memberFor(tx, provider, claims, roles.length > 0);
    await followGroups(tx, provider, member, roles);
    const account = await accountFor(tx, member.email);
    const joining = member.accountId ? {} : { accountId: account.id, ssoOnly: true };
    await tx.member.update({ where: { id: member.id }, data: { ...joining, lastSingleSignOnAt: new Date() } });
    return personOf(account, "single_sign_on", tx.tenantId);
  });
}
