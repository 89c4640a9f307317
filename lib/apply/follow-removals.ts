import type { Statement } from "@/lib/access/policy";
import { loadProviders } from "@/lib/access/sso/provider";
import { connectionNameIn, namePatternIn } from "@/lib/bindings/crn";
import { type RuleDefinition, ruleSchema } from "@/lib/plans/rules/rule";
import { type Applying, noteChange, noteFault, noteWarning } from "./applying";
import { loadDeployed } from "./deployed";
import type { Configuration } from "./schema";

/** The names of what has been removed, each with the place in the document that removed it. */
type Removed = ReadonlyMap<string, string>;

async function dropRoleFromRules(applying: Applying, role: string, path: string): Promise<void> {
  const { tx } = applying;
  for (const { position, definition: stored } of await tx.rule.findMany({ orderBy: { position: "asc" } })) {
    const rule = stored as RuleDefinition;
    if (!rule.approvers?.roles.includes(role)) continue;
    const roles = rule.approvers.roles.filter((each) => each !== role);
    const definition = { ...rule, approvers: { ...rule.approvers, roles } };
    // A rule that named no approvers would be open to all of them.
    if (!ruleSchema.safeParse(definition).success) {
      noteFault(applying, path, `The rule "${rule.name}" needs this role to approve. Give it other approvers first.`);
      continue;
    }
    await tx.rule.updateMany({ where: { position }, data: { definition } });
    noteChange(applying, "rule", rule.name, true, { approvers: definition.approvers });
    noteWarning(applying, path, `The rule "${rule.name}" loses "${role}" from its approvers.`);
  }
}

async function dropRoleFromGroups(applying: Applying, role: string, path: string): Promise<void> {
  const { tx } = applying;
  for (const provider of await loadProviders(tx)) {
    const mapped = provider.groups.filter(({ roles }) => roles.includes(role));
    if (mapped.length === 0) continue;
    const groups = provider.groups
      .map(({ group, roles }) => ({ group, roles: roles.filter((each) => each !== role) }))
      .filter(({ roles }) => roles.length > 0);
    await tx.identityProvider.updateMany({
      where: { name: provider.name },
      data: { settings: { ...provider, groups } },
    });
    noteChange(applying, "provider", provider.name, true, { groups });
    for (const { group } of mapped)
      noteWarning(applying, path, `The group "${group}" of the provider "${provider.name}" loses the role "${role}".`);
  }
}

async function dropPolicies(applying: Applying, removed: Removed): Promise<void> {
  const { tx, member } = applying;
  for (const { id, name, manifest, contracts, disabled, deployment: last } of await loadDeployed(tx)) {
    const policies = manifest.policies.filter((each) => !removed.has(each));
    if (policies.length === manifest.policies.length) continue;
    const deployment = last + 1;
    await tx.agent.update({ where: { id }, data: { deployment } });
    await tx.deployment.create({
      data: {
        agentId: id,
        number: deployment,
        manifest: { ...manifest, policies },
        contracts,
        createdBy: member.email,
      },
    });
    noteChange(applying, "agent", name, true, { deployment, disabled });
    for (const policy of manifest.policies) {
      const path = removed.get(policy);
      if (path) noteWarning(applying, path, `The agent "${name}" loses the Policy "${policy}".`);
    }
  }
}

/** Their names are never reused, so what still names them can reach nothing else. */
async function warnOfConnections(applying: Applying, removed: Removed): Promise<void> {
  const { tx, slug } = applying;
  const warn = (who: string, names: readonly (string | null)[]): void => {
    for (const name of new Set(names)) {
      const path = name && removed.get(name);
      if (path) noteWarning(applying, path, `${who} still names the Connection "${name}". Change or remove it.`);
    }
  };
  const named = (patterns: readonly string[] = []): (string | null)[] =>
    patterns.map((each) => namePatternIn(each, slug));
  for (const { name, statements } of await tx.policy.findMany({ orderBy: { name: "asc" } }))
    warn(`The Policy "${name}"`, named((statements as Statement[]).flatMap(({ connections }) => connections)));
  for (const { name, manifest } of await loadDeployed(tx))
    warn(
      `The agent "${name}"`,
      Object.values(manifest.bindings).map(({ crn = "" }) => connectionNameIn(crn, slug)),
    );
  const where = { current: true, revokedAt: null, connection: { name: { in: [...removed.keys()] } } };
  for (const { key, scope, owner, connection } of await tx.assignment.findMany({
    where,
    include: { connection: true },
  }))
    warn(`The Assignment "${key}" for ${owner || `the ${scope}`}`, [connection.name]);
  for (const { definition } of await tx.rule.findMany({ orderBy: { position: "asc" } })) {
    const { name, connections } = definition as RuleDefinition;
    warn(`The rule "${name}"`, named(connections));
  }
}

async function warnOfApp(applying: Applying, key: string, path: string): Promise<void> {
  const { tx } = applying;
  const warn = (who: string): void =>
    noteWarning(applying, path, `${who} still uses the App "${key}". Change or remove it.`);
  for (const { name } of await tx.connection.findMany({
    where: { removedAt: null, app: { key } },
    orderBy: { name: "asc" },
  }))
    warn(`The Connection "${name}"`);
  for (const { name, contracts } of await loadDeployed(tx))
    if (Object.hasOwn(contracts, key)) warn(`The agent "${name}"`);
}

/**
 * Says what names each thing that was removed. A role or a Policy is also taken out of it, so that a later one of the
 * same name does not fall to the old one's users. It comes last, because the document may have mended them itself.
 */
export async function followRemovals(applying: Applying, configuration: Configuration): Promise<void> {
  const removedOf = (kind: string, section: "apps" | "connections" | "roles" | "policies"): Removed => {
    const gone = new Set(
      applying.changes.flatMap((each) => (each.kind === kind && each.action === "removed" ? each.name : [])),
    );
    const places = (configuration[section] ?? []).map(
      ({ entry, path }) => ["key" in entry ? entry.key : entry.name, path] as const,
    );
    return new Map(places.filter(([name]) => gone.has(name)));
  };
  for (const [key, path] of removedOf("app", "apps")) await warnOfApp(applying, key, path);
  const connections = removedOf("connection", "connections");
  if (connections.size > 0) await warnOfConnections(applying, connections);
  for (const [role, path] of removedOf("role", "roles")) {
    await dropRoleFromRules(applying, role, path);
    await dropRoleFromGroups(applying, role, path);
  }
  const policies = removedOf("policy", "policies");
  if (policies.size > 0) await dropPolicies(applying, policies);
}
