import { z } from "zod";
import type { Member } from "@/lib/access/member";
import { matchesAny } from "@/lib/access/pattern";
import { holds, lacking } from "@/lib/access/permissions";
import { policyVerdict, type Statement } from "@/lib/access/policy";
import { indexBy } from "@/lib/apply/applying";
import type { Configuration } from "@/lib/apply/schema";
import { crnOf } from "@/lib/bindings/crn";
import type { App, Operation } from "@/lib/contract/catalog";
import { supportedOperations } from "@/lib/contract/compile/build-app";
import { unique } from "@/lib/contract/values";
import { adviseChoices, quote } from "@/lib/platform/choices";
import type { Tables } from "@/lib/platform/database/tenant";
import { type Issue, invalidInput } from "@/lib/platform/errors";
import { nameSchema, text } from "@/lib/platform/schemas";

export const grantSchema = z.strictObject({
  operations: z.array(text(200)).describe("Full names, such as tag.list."),
  policies: z.array(nameSchema).default([]).describe("Each allows them on the Connections that it already allows."),
  roles: z.array(nameSchema).default([]).describe("Each gains their permissions. Needs members.manage."),
});
export type Grant = z.output<typeof grantSchema>;

export const grantOfferSchema = z.object({
  resources: z
    .array(z.object({ key: z.string(), reads: z.array(z.string()), writes: z.array(z.string()) }))
    .describe("The added operations that one of these Policies or roles does not allow yet."),
  policies: z.array(z.string()).describe("Those that allow something on the App's Connections."),
  roles: z.array(z.string()).describe("Those that hold a permission of the App, if you may change roles."),
});
export type GrantOffer = z.output<typeof grantOfferSchema>;

export function operationsByName(app: App): Map<string, Operation> {
  return indexBy([...app.resources.values()].flatMap(supportedOperations), ({ name }) => name);
}

export async function crnsOfApp(db: Tables, slug: string, key: string): Promise<string[]> {
  const rows = await db.connection.findMany({ where: { app: { key }, removedAt: null }, select: { name: true } });
  return rows.map(({ name }) => crnOf(slug, name));
}

/** The Policies that allow something on these Connections, each with the patterns by which it does. */
async function policiesReaching(db: Tables, crns: readonly string[]) {
  return (await db.policy.findMany({ orderBy: { name: "asc" } })).flatMap((row) => {
    const statements = row.statements as Statement[];
    const allowed = statements.flatMap(({ effect, connections }) => (effect === "allow" ? connections : []));
    const connections = unique(allowed).filter((pattern) => crns.some((crn) => matchesAny([pattern], crn)));
    return connections.length > 0 ? { name: row.name, statements, connections } : [];
  });
}

/** Whom the operations that a revision adds could be given to. */
export async function offerGrants(
  { db, member }: { db: Tables; member: Member },
  crns: readonly string[],
  before: App,
  app: App,
  added: readonly string[],
): Promise<GrantOffer> {
  const policies = await policiesReaching(db, crns);
  const permissions = [before, app]
    .flatMap((each) => [...operationsByName(each).values()])
    .flatMap((operation) => operation.permissions);
  const all = holds(member, "members.manage") ? await db.role.findMany({ orderBy: { name: "asc" } }) : [];
  const roles = all.filter((role) => permissions.some((each) => holds(role, each)));
  const isWanting = ({ name, permissions: needed }: Operation): boolean =>
    added.includes(name) &&
    (policies.some(({ statements }) => crns.every((crn) => policyVerdict(statements, crn, name) === "unmentioned")) ||
      roles.some((role) => lacking(role, needed).length > 0));
  const resources = [...app.resources.values()].flatMap((resource) => {
    const wanting = supportedOperations(resource).filter(isWanting);
    const named = (reads: boolean): string[] =>
      wanting.filter(({ effect }) => (effect === "read-only") === reads).map(({ name }) => name);
    return wanting.length > 0 ? { key: resource.key, reads: named(true), writes: named(false) } : [];
  });
  return { resources, policies: policies.map(({ name }) => name), roles: roles.map(({ name }) => name) };
}

/** The Policies and roles as they are once they also allow these operations. */
export async function withGrant(db: Tables, crns: readonly string[], app: App, grant: Grant): Promise<Configuration> {
  const issues: Issue[] = [];
  const pick = <Value>(key: keyof Grant, kind: string, known: ReadonlyMap<string, Value>): Value[] =>
    unique(grant[key]).flatMap((name) => {
      const value = known.get(name);
      if (value !== undefined) return [value];
      const message = `${quote(name)} is no ${kind}. ${adviseChoices(name, [...known.keys()])}`;
      issues.push({ path: `/grant/${key}/${grant[key].indexOf(name)}`, message });
      return [];
    });
  const byName = <Row extends { name: string }>(rows: Row[]): Map<string, Row> => indexBy(rows, ({ name }) => name);
  const granted = pick("operations", "operation of this App", operationsByName(app));
  const policies = pick("policies", "Policy that allows this App", byName(await policiesReaching(db, crns)));
  const roles = pick("roles", "role of the tenant's own", byName(await db.role.findMany()));
  if (issues.length > 0) throw invalidInput(issues);
  if (granted.length === 0) return {};

  const operations = granted.map(({ name }) => name);
  // The right to write at all is left to the role's own form, since it would open every other App's writes too.
  const needed = unique(granted.flatMap(({ permissions }) => permissions));
  return {
    policies: policies.map(({ name, statements, connections }) => ({
      path: "/grant/policies",
      removed: false,
      entry: { name, statements: [...statements, { effect: "allow", connections, operations }] },
    })),
    ...(roles.length > 0 && {
      roles: roles.map((role) => ({
        path: "/grant/roles",
        removed: false,
        entry: { name: role.name, permissions: [...role.permissions, ...lacking(role, needed)] },
      })),
    }),
  };
}
