import { z } from "zod";
import type { Attributes } from "@/lib/access/member";
import type { Statement } from "@/lib/access/policy";
import { loadProviders } from "@/lib/access/sso/provider";
import type { Settings } from "@/lib/bindings/connection";
import { loadSubscriptionRows, subscriptionOf } from "@/lib/notify/stored-subscriptions";
import type { RuleDefinition } from "@/lib/plans/rules/rule";
import type { AppRow, CustomerRow, MemberRow, Prisma } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { hashOf } from "@/lib/platform/hash";
import { parseJson } from "@/lib/platform/json";
import { iso } from "@/lib/platform/time";
import { loadRetention } from "@/lib/retention/setting";
import { type Deployed, loadDeployed } from "./deployed";
import type { NamedSection, WholeSection } from "./schema";

export const versionSchema = z.string().describe("Give it to apply, which then refuses to replace a later change.");

export type Versioned<State = object> = State & { version: string };

/** A version is a hash of all that a save replaces, so it notices a change by whatever path that came. */
function versioned<State extends object>(state: State, sealed: readonly (string | null)[] = []): Versioned<State> {
  return { ...state, version: hashOf([state, sealed]).slice(-20) };
}

type ConnectionWithSettings = Prisma.ConnectionGetPayload<{ include: { customer: true; revisions: true } }>;

/** What a save replaces of each kind of entry, under the keys that its view has. A conflict gives the same. */
export const stateOf = {
  app: ({ revision, disabled }: AppRow) => versioned({ revision, disabled }),
  customer: ({ name, attributes }: CustomerRow) => versioned({ name, attributes: attributes as Attributes }),
  connection: (row: ConnectionWithSettings) =>
    versioned({
      settings: parseJson(row.revisions[0]?.settings ?? "") as Settings,
      customer: row.customer?.key ?? null,
      disabled: row.disabled,
      secret_type: row.secretType,
      secret_set_at: iso(row.secretSetAt),
    }),
  role: ({ permissions }: { permissions: readonly string[] }) => versioned({ permissions }),
  member: ({ roles, customers, attributes }: MemberRow) =>
    versioned({ roles, customers, attributes: attributes as Attributes }),
  policy: ({ statements }: { statements: unknown }) => versioned({ statements: statements as Statement[] }),
  agent: ({ manifest, contracts, disabled }: Deployed) => versioned({ manifest, contracts, disabled }),
  assignment: ({ connection }: { connection: { name: string } }) => versioned({ connection: connection.name }),
  rules: (rules: RuleDefinition[]) => versioned({ rules }),
};

type Named = [name: string, state: Versioned];
const present = { removedAt: null };

/** The entries that there are of these names. An Assignment is asked for by its key. */
export const loadEntries: Record<NamedSection, (db: Tables, names: { in: string[] }) => Promise<Named[]>> = {
  apps: async (db, key) =>
    (await db.app.findMany({ where: { key, ...present } })).map((row) => [row.key, stateOf.app(row)]),
  customers: async (db, key) =>
    (await db.customer.findMany({ where: { key, ...present } })).map((row) => [row.key, stateOf.customer(row)]),
  async connections(db, name) {
    const include = { customer: true, revisions: { orderBy: { number: "desc" }, take: 1 } } as const;
    const rows = await db.connection.findMany({ where: { name, ...present }, include });
    return rows.map((row) => [row.name, stateOf.connection(row)]);
  },
  roles: async (db, name) => (await db.role.findMany({ where: { name } })).map((row) => [row.name, stateOf.role(row)]),
  members: async (db, email) =>
    (await db.member.findMany({ where: { email, ...present } })).map((row) => [row.email, stateOf.member(row)]),
  policies: async (db, name) =>
    (await db.policy.findMany({ where: { name } })).map((row) => [row.name, stateOf.policy(row)]),
  agents: async (db, name) => (await loadDeployed(db, { name })).map((row) => [row.name, stateOf.agent(row)]),
  async assignments(db, key) {
    const where = { key, current: true, revokedAt: null };
    const rows = await db.assignment.findMany({ where, include: { connection: true } });
    return rows.map((row) => [`${row.key} ${row.scope} ${row.owner}`, stateOf.assignment(row)]);
  },
};

/** The sections that are replaced as a whole. Their sealed secrets count towards the version, and are not given. */
export const loadSection = {
  async rules(db: Tables) {
    const rows = await db.rule.findMany({ orderBy: { position: "asc" } });
    return stateOf.rules(rows.map(({ definition }) => definition as RuleDefinition));
  },
  async notifications(db: Tables) {
    const rows = await loadSubscriptionRows(db);
    return versioned(
      { notifications: rows.map(subscriptionOf) },
      rows.map(({ secret }) => secret),
    );
  },
  retention: async (db: Tables) => versioned(await loadRetention(db)),
  async single_sign_on(db: Tables) {
    const rows = await db.identityProvider.findMany({ orderBy: { name: "asc" } });
    return versioned(
      { providers: await loadProviders(db) },
      rows.map(({ secret }) => secret),
    );
  },
  async require_single_sign_on(db: Tables) {
    const [row] = await db.unsafeSql<{ required: boolean }>(
      'SELECT "requireSingleSignOn" AS "required" FROM "Tenant" WHERE "id" = $1',
      db.tenantId,
    );
    return versioned({ required: row?.required === true });
  },
  async slack(db: Tables) {
    const app = await db.slackApp.findFirst();
    return versioned({ values: app?.showsValues ?? null }, [app?.secret ?? null]);
  },
} satisfies Record<WholeSection, (db: Tables) => Promise<Versioned>>;
