import { changeTenant } from "@/lib/access/change-tenant";
import { loadMember, type Member, type MemberContext, requirePermission } from "@/lib/access/member";
import { holds } from "@/lib/access/permissions";
import type { Actor, AuditEvent } from "@/lib/audit/event";
import { recordEvent } from "@/lib/audit/record-event";
import type { Tx } from "@/lib/platform/database/tenant";
import { invalidInput, Problem } from "@/lib/platform/errors";
import { hashOf } from "@/lib/platform/hash";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";
import { applyAgents } from "./apply-agents";
import { applyApps } from "./apply-apps";
import { applyAssignments } from "./apply-assignments";
import { applyConnections } from "./apply-connections";
import { applyCustomers } from "./apply-customers";
import { applyNotifications } from "./apply-notifications";
import { applyMembers, applyRoles } from "./apply-people";
import { applyPolicies } from "./apply-policies";
import { applyRetention } from "./apply-retention";
import { applyRules } from "./apply-rules";
import { applySignOnRequirement } from "./apply-sign-on-requirement";
import { applySingleSignOn } from "./apply-single-sign-on";
import { applySlack } from "./apply-slack";
import { type Applied, type Applying, type ConfigChange, indexBy } from "./applying";
import { checkConfiguration } from "./check-configuration";
import { requireVersions, versionsFor } from "./conflicts";
import { consequencesOf, requireConsequences } from "./consequences";
import { withoutEarlierRemovals } from "./earlier-removals";
import { followRemovals } from "./follow-removals";
import { idleNamesInTenant } from "./idle-names";
import { type Configuration, permissionFor } from "./schema";

/** Thrown to roll a dry run back. It has done all that a real run does, so it finds the same faults. */
class DryRun extends Error {
  readonly applied: Applied;

  constructor(applied: Applied) {
    super();
    this.applied = applied;
  }
}

function requireRights(member: Member, document: object): void {
  const sections = Object.keys(document).filter((key) => key !== "versions");
  for (const section of sections) requirePermission(member, permissionFor(section));
  if (!holds(member, "members.manage")) requirePermission(member, "config.apply");
}

/** Each section comes after those that it can refer to. */
async function applySections(applying: Applying, configuration: Configuration): Promise<void> {
  const { apps, customers, connections, roles, members, policies, assignments } = configuration;
  if (apps) await applyApps(applying, apps);
  if (customers) await applyCustomers(applying, customers);
  if (connections) await applyConnections(applying, connections);
  if (roles) await applyRoles(applying, roles);
  if (members) await applyMembers(applying, members);
  if (policies) await applyPolicies(applying, policies);
  const { agents, rules, single_sign_on } = await withoutEarlierRemovals(applying, configuration);
  if (agents) await applyAgents(applying, agents);
  if (assignments) await applyAssignments(applying, assignments);
  if (rules) await applyRules(applying, rules);
  if (configuration.notifications) await applyNotifications(applying, configuration.notifications);
  if (configuration.retention) await applyRetention(applying, configuration.retention);
  if (configuration.slack) await applySlack(applying, configuration.slack);
  if (single_sign_on) await applySingleSignOn(applying, single_sign_on);
  await applySignOnRequirement(applying, configuration.require_single_sign_on);
  await followRemovals(applying);
}

/** The chain cannot be erased, so it gets only the names of attributes, and the hash of a condition, which may quote a record. */
function withoutValues({ attributes, rules, ...rest }: JsonObject = {}): JsonObject {
  const hashed = (rule: Json): Json => (isObject(rule) && rule.when ? { ...rule, when: hashOf(rule.when) } : rule);
  return {
    ...rest,
    ...(isObject(attributes) && { attributes: Object.keys(attributes) }),
    ...(Array.isArray(rules) && { rules: rules.map(hashed) }),
  };
}

/** The event is filed under the agent, customer and Connection that the change is about or names. */
function eventOf(actor: Actor, { kind, name, action, detail }: ConfigChange): AuditEvent {
  const { agent, customer, connection } = { ...detail, [kind]: name } as Partial<Record<string, string>>;
  return {
    type: "config.changed",
    actor,
    agent,
    customer,
    connection,
    outcome: action,
    data: { ...withoutValues(detail), kind, name },
  };
}

export function validConfiguration(document: unknown): Configuration {
  const checked = checkConfiguration(document);
  if (!checked.ok) throw invalidInput(checked.issues);
  return checked.value;
}

async function applyChecked(tx: Tx, context: MemberContext, configuration: Configuration): Promise<Applied> {
  const { keyring, config, tenant, actor } = context;
  // Read again under the tenant's lock: two members must not each use a right that the other is taking away.
  const member = await loadMember(tx, { id: context.member.id });
  if (!member) throw new Problem("forbidden", "You are no longer a member of this tenant.");
  requireRights(member, configuration);
  await requireVersions(tx, configuration);

  const applying: Applying = {
    tx,
    keyring,
    config,
    slug: tenant.slug,
    member,
    now: new Date(),
    changes: [],
    issues: [],
    warnings: [],
    removed: { app: new Map(), connection: new Map(), role: new Map(), policy: new Map() },
  };
  await applySections(applying, configuration);
  if (applying.issues.length > 0) throw invalidInput(applying.issues);
  for (const change of applying.changes) recordEvent(tx, eventOf(actor, change));
  const warnings = indexBy(applying.warnings, ({ path, message }) => `${path} ${message}`);
  return { changes: applying.changes, warnings: [...warnings.values()] };
}

/** For a change that is part of a larger one. `tx` must come from `changeTenant`. */
export async function applyWithin(
  tx: Tx,
  context: MemberContext,
  configuration: Configuration,
): Promise<ConfigChange[]> {
  return (await applyChecked(tx, context, configuration)).changes;
}

/** Applies a configuration, all of it or none. */
export async function apply(
  context: MemberContext,
  document: JsonObject,
  options: { dry_run: boolean; versions: boolean; consequences?: string },
): Promise<Applied> {
  requireRights(context.member, document);
  const configuration = validConfiguration(document);
  try {
    return await changeTenant(context.db, async (tx) => {
      const seen = options.consequences;
      const versions = options.versions || seen !== undefined ? await versionsFor(tx, configuration) : undefined;
      const done = { ...(await applyChecked(tx, context, configuration)), versions };
      if (seen !== undefined) requireConsequences(done, seen);
      const idle = await idleNamesInTenant(tx, context.tenant.slug, configuration);
      const applied = {
        changes: done.changes,
        warnings: [...done.warnings, ...idle],
        ...(options.versions && { versions, consequences: consequencesOf(done) }),
      };
      if (options.dry_run) throw new DryRun(applied);
      return applied;
    });
  } catch (error) {
    if (error instanceof DryRun) return error.applied;
    throw error;
  }
}
