import { matches } from "@/lib/access/pattern";
import { PERMISSIONS } from "@/lib/access/permissions";
import type { Statement } from "@/lib/access/policy";
import { loadProviders, type Provider } from "@/lib/access/sso/provider";
import { loadApp } from "@/lib/bindings/contracts";
import { connectionNameIn, namePatternIn } from "@/lib/bindings/crn";
import type { Manifest } from "@/lib/bindings/manifest";
import { filterKeys, unique } from "@/lib/contract/values";
import { forgetRole } from "@/lib/plans/lifecycle/restrict-plans";
import { type RuleDefinition, ruleSchema } from "@/lib/plans/rules/rule";
import { removeConnectionsAlong } from "./apply-connections";
import { type Applying, noteChange, noteFault, noteRemoval, noteWarning } from "./applying";
import { loadDeployed } from "./deployed";
import { operationsOf, permissionsOf } from "./idle-names";

/** Warns, at the place in the document that removed it, if a name is that of something removed. */
function isGone(applying: Applying, kind: keyof Applying["removed"], name: string | null, effect: string): boolean {
  const path = applying.removed[kind].get(name ?? "");
  if (path !== undefined) noteWarning(applying, path, effect);
  return path !== undefined;
}

/** A pattern with a star is meant for later Connections too, so only a whole name goes. */
function withoutGoneConnections(applying: Applying, who: string, patterns: readonly string[]): string[] {
  return patterns.filter((pattern) => {
    const name = namePatternIn(pattern, applying.slug);
    return !isGone(applying, "connection", name, `${who} no longer names the Connection "${name}".`);
  });
}

async function removeConnectionsOfApps(applying: Applying): Promise<void> {
  const { tx } = applying;
  for (const [key, path] of applying.removed.app) {
    const rows = await tx.connection.findMany({ where: { removedAt: null, app: { key } }, orderBy: { name: "asc" } });
    await removeConnectionsAlong(applying, rows, path);
    await tx.connection.updateMany({ where: { id: { in: rows.map(({ id }) => id) } }, data: { removedWithApp: true } });
    await tx.connectLink.deleteMany({ where: { app: { key } } });
  }
}

/** What only a removed App declared. Roles lose such permissions. Operations stay named, since a deny must not lapse. */
async function followDeclarations(applying: Applying): Promise<void> {
  const { tx } = applying;
  const load = async (where: object) => Promise.all((await tx.app.findMany({ where })).map((row) => loadApp(tx, row)));
  const left = await load({ removedAt: null });
  const isOnlyOf = (names: string[], others: string[]) => (pattern: string) =>
    pattern !== "*" && names.some((name) => matches(pattern, name)) && !others.some((name) => matches(pattern, name));
  for (const [key, path] of applying.removed.app) {
    const gone = await load({ key });
    const isItsPermission = isOnlyOf(gone.flatMap(permissionsOf), [...PERMISSIONS, ...left.flatMap(permissionsOf)]);
    for (const { name, permissions: held } of await tx.role.findMany({ orderBy: { name: "asc" } })) {
      const lost = held.filter(isItsPermission);
      if (lost.length === 0) continue;
      const permissions = held.filter((each) => !lost.includes(each));
      await tx.role.updateMany({ where: { name }, data: { permissions } });
      noteChange(applying, "role", name, true, { permissions });
      noteWarning(applying, path, `The role "${name}" loses ${lost.join(", ")}.`);
    }
    const [its = [], others = []] = [gone, left].map((apps) => apps.flatMap(operationsOf).map(({ name }) => name));
    const warn = (who: string, patterns: readonly string[] = []): void => {
      const idle = unique(patterns.filter(isOnlyOf(its, others))).join(", ");
      if (idle) noteWarning(applying, path, `${who} still covers ${idle}, which no other App has.`);
    };
    for (const { name, statements } of await tx.policy.findMany({ orderBy: { name: "asc" } }))
      warn(
        `The Policy "${name}"`,
        (statements as Statement[]).flatMap(({ operations }) => operations),
      );
    for (const { definition } of await tx.rule.findMany({ orderBy: { position: "asc" } })) {
      const { name, operations } = definition as RuleDefinition;
      warn(`The rule "${name}"`, operations);
    }
  }
}

async function mendPolicies(applying: Applying): Promise<void> {
  const { tx, warnings } = applying;
  for (const { name, statements: stored } of await tx.policy.findMany({ orderBy: { name: "asc" } })) {
    const before = warnings.length;
    const statements = (stored as Statement[])
      .map((each) => ({
        ...each,
        connections: withoutGoneConnections(applying, `The Policy "${name}"`, each.connections),
      }))
      .filter(({ connections }) => connections.length > 0);
    if (warnings.length === before) continue;
    await tx.policy.updateMany({ where: { name }, data: { statements } });
    noteChange(applying, "policy", name, true, { statements });
  }
}

export function manifestWithoutGone(applying: Applying, name: string, old: Manifest): Manifest {
  const loses = (what: string): string => `The agent "${name}" loses ${what}.`;
  const policies = old.policies.filter((each) => !isGone(applying, "policy", each, loses(`the Policy "${each}"`)));
  const bindings = filterKeys(old.bindings, (key) => {
    const { crn, app = null } = old.bindings[key] ?? {};
    const effect = loses(`its binding "${key}"`);
    return !(crn
      ? isGone(applying, "connection", connectionNameIn(crn, applying.slug), effect)
      : isGone(applying, "app", app, effect));
  });
  const isLost = (key: string): boolean => Object.hasOwn(old.bindings, key) && !Object.hasOwn(bindings, key);
  const tools = old.tools.map((tool) => ({ ...tool, needs: tool.needs.filter(({ binding }) => !isLost(binding)) }));
  return { ...old, policies, bindings, tools };
}

/** Each agent that changes gets a Deployment on the revisions that it pins. */
async function mendAgents(applying: Applying): Promise<void> {
  const { tx, slug, member, warnings } = applying;
  for (const { id, name, manifest: old, contracts: pins, disabled, deployment: last } of await loadDeployed(tx)) {
    const before = warnings.length;
    const manifest = manifestWithoutGone(applying, name, old);
    if (warnings.length === before) continue;
    const { bindings } = manifest;
    const fixed = Object.values(bindings).flatMap(({ crn = "" }) => connectionNameIn(crn, slug) ?? []);
    const bound = await tx.connection.findMany({ where: { name: { in: fixed } }, include: { app: true } });
    const used = [...bound.map(({ app }) => app.key), ...Object.values(bindings).map(({ app }) => app)];
    const deployment = last + 1;
    await tx.agent.update({ where: { id }, data: { deployment } });
    await tx.deployment.create({
      data: {
        agentId: id,
        number: deployment,
        manifest,
        contracts: filterKeys(pins, (key) => used.includes(key)),
        createdBy: member.email,
      },
    });
    noteChange(applying, "agent", name, true, { deployment, disabled });
  }
}

async function revokeAssignments(applying: Applying): Promise<void> {
  const { tx, now, removed } = applying;
  const where = { revokedAt: null, connection: { name: { in: [...removed.connection.keys()] } } };
  const rows = await tx.assignment.findMany({ where: { ...where, current: true }, include: { connection: true } });
  await tx.assignment.updateMany({ where: { id: { in: rows.map(({ id }) => id) } }, data: { revokedAt: now } });
  for (const { key, scope, owner, connection } of rows) {
    const detail = { key, scope, owner, ...(scope === "customer" && { customer: owner }), connection: connection.name };
    noteRemoval(applying, "assignment", `${key} for ${scope} ${owner}`.trim(), detail);
    isGone(applying, "connection", connection.name, `The Assignment "${key}" for ${owner || "the tenant"} is revoked.`);
  }
}

/** A rule with no approvers would be open to all of them, so one that has too few left goes to the owners. */
export function withoutGoneRoles(applying: Applying, rule: RuleDefinition): RuleDefinition {
  const { name, approvers } = rule;
  const lost = approvers?.roles.find((role) => applying.removed.role.has(role));
  if (!approvers || lost === undefined) return rule;
  const withRoles = (roles: string[]): RuleDefinition => ({ ...rule, approvers: { ...approvers, roles } });
  const effect = (role: string): string => `The rule "${name}" loses "${role}" from its approvers.`;
  const mended = withRoles(approvers.roles.filter((role) => !isGone(applying, "role", role, effect(role))));
  if (ruleSchema.safeParse(mended).success) return mended;
  const path = applying.removed.role.get(lost) ?? "";
  if (rule.private)
    noteFault(applying, path, `The private rule "${name}" needs this role. Give it other approvers first.`);
  else noteWarning(applying, path, `Owners approve under the rule "${name}", until you give it other approvers.`);
  return withRoles(["owner"]);
}

async function mendRules(applying: Applying): Promise<void> {
  const { tx, warnings } = applying;
  const rules: RuleDefinition[] = [];
  const first = warnings.length;
  for (const { position, definition: stored } of await tx.rule.findMany({ orderBy: { position: "asc" } })) {
    const before = warnings.length;
    const rule = withoutGoneRoles(applying, stored as RuleDefinition);
    const who = `The rule "${rule.name}"`;
    const connections = rule.connections && withoutGoneConnections(applying, who, rule.connections);
    if (connections?.length === 0) {
      noteWarning(applying, warnings.at(-1)?.path ?? "", `${who} names no other, so it is removed.`);
      await tx.rule.deleteMany({ where: { position } });
      continue;
    }
    const definition = connections ? { ...rule, connections } : rule;
    if (warnings.length > before) await tx.rule.updateMany({ where: { position }, data: { definition } });
    rules.push(definition);
  }
  if (warnings.length > first) noteChange(applying, "rules", "rules", true, { rules });
}

export function groupsWithoutGone(applying: Applying, { name, groups }: Provider): Provider["groups"] {
  const loses = (group: string, role: string): string =>
    `The group "${group}" of the provider "${name}" loses the role "${role}".`;
  return groups
    .map(({ group, roles }) => ({
      group,
      roles: roles.filter((role) => !isGone(applying, "role", role, loses(group, role))),
    }))
    .filter(({ roles }) => roles.length > 0);
}

async function mendProviders(applying: Applying): Promise<void> {
  const { tx, warnings } = applying;
  for (const provider of await loadProviders(tx)) {
    const before = warnings.length;
    const groups = groupsWithoutGone(applying, provider);
    if (warnings.length === before) continue;
    await tx.identityProvider.updateMany({
      where: { name: provider.name },
      data: { settings: { ...provider, groups } },
    });
    noteChange(applying, "provider", provider.name, true, { groups });
  }
}

/**
 * Takes each removed thing out of all that names it, with a warning for each, so that a later thing of that name does not
 * fall to the old one's users. It comes last, because the document may have mended them itself.
 */
export async function followRemovals(applying: Applying): Promise<void> {
  const { app, connection, role, policy } = applying.removed;
  await removeConnectionsOfApps(applying);
  if (connection.size > 0) await mendPolicies(applying);
  if (connection.size + role.size > 0) await mendRules(applying);
  if (role.size > 0) await mendProviders(applying);
  if (app.size + connection.size + policy.size > 0) await mendAgents(applying);
  if (connection.size > 0) await revokeAssignments(applying);
  if (app.size > 0) await followDeclarations(applying);
  for (const name of role.keys()) await forgetRole(applying.tx, name);
}
