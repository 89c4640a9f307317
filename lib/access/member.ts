import { z } from "zod";
import type { Actor } from "@/lib/audit/event";
import type { TenantScope } from "@/lib/platform/database/database";
import type { CustomerRow, MemberRow, Prisma } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { Problem } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { nameSchema, text } from "@/lib/platform/schemas";
import { BUILT_IN_ROLES, holds, lacking, type Permission } from "./permissions";

export const attributesSchema = z.record(
  nameSchema,
  z.union([text(2_000), z.number(), z.boolean()], "Must be a string, a number, or true or false."),
);
export type Attributes = z.output<typeof attributesSchema>;

export interface Member {
  readonly id: string;
  readonly email: string;
  readonly accountId: string | null;
  readonly roles: readonly string[];
  /** The patterns that the roles grant. */
  readonly permissions: readonly string[];
  /** Empty for no limit. */
  readonly customers: readonly string[];
  readonly attributes: Attributes;
  readonly lastSingleSignOnAt: Date | null;
}

/** A request by a signed-in member. */
export interface MemberContext extends Platform, TenantScope {
  readonly member: Member;
  readonly actor: Actor;
}

export type Roles = ReadonlyMap<string, readonly string[]>;

export async function loadRoles(db: Tables): Promise<Roles> {
  const rows = await db.role.findMany({ orderBy: { name: "asc" } });
  return new Map([...BUILT_IN_ROLES, ...rows.map((role) => [role.name, role.permissions] as const)]);
}

export function permissionsOf(roles: Roles, names: readonly string[]): string[] {
  return [...new Set(names.flatMap((name) => roles.get(name) ?? []))];
}

export function memberOf(
  { id, email, accountId, customers, lastSingleSignOnAt, ...row }: MemberRow,
  roles: Roles,
): Member {
  const permissions = permissionsOf(roles, row.roles);
  const attributes = row.attributes as Attributes;
  return { id, email, accountId, roles: row.roles, permissions, customers, attributes, lastSingleSignOnAt };
}

/** Present members with the rights that they have now. */
export async function loadMembers(db: Tables, where: Prisma.MemberWhereInput): Promise<Member[]> {
  const rows = await db.member.findMany({ where: { ...where, removedAt: null }, orderBy: { email: "asc" } });
  const roles = rows.length > 0 ? await loadRoles(db) : BUILT_IN_ROLES;
  return rows.map((row) => memberOf(row, roles));
}

export async function loadMember(db: Tables, where: Prisma.MemberWhereInput): Promise<Member | undefined> {
  return (await loadMembers(db, where))[0];
}

export function requirePermission(member: Member, permission: Permission): void {
  if (holds(member, permission)) return;
  throw new Problem("forbidden", `This needs the permission ${permission}. Ask an owner for a role that holds it.`);
}

/** Whether work for this customer, or for none, is within the member's limit. */
export function servesCustomer(member: Pick<Member, "customers">, customer: string | null): boolean {
  return member.customers.length === 0 || (customer !== null && member.customers.includes(customer));
}

/** The same for stored work. That of a removed customer is within no limit, since its key may be another's by now. */
export function servesWorkOf(member: Member, { customer }: { customer: CustomerRow | null }): boolean {
  return servesCustomer(member, customer && !customer.removedAt ? customer.key : null);
}

/** `servesWorkOf`, as a query. */
export function workServedBy({ customers }: Member): { customer?: Prisma.CustomerWhereInput } {
  return customers.length > 0 ? { customer: { key: { in: [...customers] }, removedAt: null } } : {};
}

type Rights = Pick<Member, "permissions" | "customers">;

/** Nobody grants what they do not hold. Gives the part of `rights` that `granter` lacks, in words, or null. */
export function beyondRights(granter: Rights, rights: Rights): string | null {
  const missing = lacking(granter, rights.permissions);
  if (missing.length > 0) return `permissions that you do not hold (${missing.join(", ")})`;
  const reach = rights.customers.length > 0 ? rights.customers : [null];
  return reach.every((customer) => servesCustomer(granter, customer)) ? null : "customers beyond your own";
}
