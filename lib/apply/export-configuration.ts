import type { MemberContext } from "@/lib/access/member";
import { holds } from "@/lib/access/permissions";
import { statementSchema } from "@/lib/access/policy";
import { loadProviders } from "@/lib/access/sso/provider";
import { readContract } from "@/lib/bindings/contracts";
import { connectionNameIn } from "@/lib/bindings/crn";
import { manifestSchema } from "@/lib/bindings/manifest";
import { loadSlackSection } from "@/lib/notify/slack/app";
import { loadSubscriptions } from "@/lib/notify/stored-subscriptions";
import { ruleSchema } from "@/lib/plans/rules/rule";
import type { Tx } from "@/lib/platform/database/tenant";
import { type JsonObject, parseJson } from "@/lib/platform/json";
import { loadRetention } from "@/lib/retention/setting";
import { portablePatterns, respellBindings } from "./connection-patterns";
import { loadDeployed } from "./deployed";
import { permissionFor, type Section } from "./schema";

const present = { removedAt: null };
/** A Connection whose App has been removed can do nothing, and no file can bring it back. */
const usable = { ...present, app: present };

/**
 * Each section as `apply` takes it, in the order in which it is applied. Parsing puts keys back into the order in which
 * people write them, which the database forgets.
 */
const EXPORTS: Record<Section, (tx: Tx, slug: string) => Promise<unknown>> = {
  async apps(tx) {
    const rows = await tx.app.findMany({ where: present, orderBy: { key: "asc" } });
    const entries = rows.map(async (row) => ({
      ...(await readContract(tx, row.id, row.revision)),
      disabled: row.disabled,
    }));
    return Promise.all(entries);
  },
  customers: (tx) =>
    tx.customer.findMany({
      where: present,
      select: { key: true, name: true, attributes: true },
      orderBy: { key: "asc" },
    }),
  async connections(tx) {
    const rows = await tx.connection.findMany({
      where: usable,
      include: { app: true, customer: true, revisions: { orderBy: { number: "desc" }, take: 1 } },
      orderBy: { name: "asc" },
    });
    return rows.map(({ name, app, customer, revisions, secret, needsNoSecret, disabled }) => ({
      name,
      app: app.key,
      ...(customer && { customer: customer.key }),
      ...(parseJson(revisions[0]?.settings ?? "") as JsonObject),
      ...(needsNoSecret && secret === null && { secret }),
      disabled,
    }));
  },
  roles: (tx) => tx.role.findMany({ select: { name: true, permissions: true }, orderBy: { name: "asc" } }),
  members: (tx) =>
    tx.member.findMany({
      where: present,
      select: { email: true, roles: true, customers: true, attributes: true },
      orderBy: { email: "asc" },
    }),
  async policies(tx, slug) {
    const rows = await tx.policy.findMany({ orderBy: { name: "asc" } });
    return rows.map(({ name, statements }) => ({
      name,
      statements: statementSchema
        .array()
        .parse(statements)
        .map((each) => ({ ...each, connections: portablePatterns(each.connections, slug) })),
    }));
  },
  agents: async (tx, slug) =>
    (await loadDeployed(tx)).map(({ name, manifest, disabled, newerContracts }) => ({
      name,
      ...respellBindings(manifestSchema.parse(manifest), (crn) => connectionNameIn(crn, slug) ?? crn),
      disabled,
      ...(newerContracts.length > 0 && { keep_contracts: true }),
    })),
  async assignments(tx) {
    const rows = await tx.assignment.findMany({
      where: { current: true, revokedAt: null, connection: usable },
      include: { connection: { select: { name: true } } },
      orderBy: [{ key: "asc" }, { scope: "asc" }, { owner: "asc" }],
    });
    return rows.map(({ key, scope, owner, connection }) => ({
      key,
      scope,
      ...(owner && { owner }),
      crn: connection.name,
    }));
  },
  async rules(tx, slug) {
    const rules = (await tx.rule.findMany({ orderBy: { position: "asc" } })).map((row) =>
      ruleSchema.parse(row.definition),
    );
    return rules.map((rule) =>
      rule.connections ? { ...rule, connections: portablePatterns(rule.connections, slug) } : rule,
    );
  },
  notifications: loadSubscriptions,
  slack: loadSlackSection,
  single_sign_on: loadProviders,
  require_single_sign_on: async (tx) =>
    (await tx.unsafeShared.tenant.findUniqueOrThrow({ where: { id: tx.tenantId } })).requireSingleSignOn,
  retention: loadRetention,
};

/** The sections that the member may apply, without secrets or the tenant's slug. Applying the result changes nothing. */
export function exportConfiguration({ db, member, tenant }: MemberContext): Promise<JsonObject> {
  return db.transaction(async (tx) => {
    // Every change writes this row, so none can come between two sections.
    await tx.unsafeSql('SELECT 1 FROM "Tenant" WHERE id = $1 FOR SHARE', tx.tenantId);
    const document: Record<string, unknown> = {};
    for (const [section, read] of Object.entries(EXPORTS)) {
      const value = holds(member, permissionFor(section)) ? await read(tx, tenant.slug) : undefined;
      if (value !== undefined) document[section] = value;
    }
    return document as JsonObject;
  });
}
