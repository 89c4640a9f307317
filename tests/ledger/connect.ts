import { startRecorder } from "@/tests/support/recorder";
import type { Tenant } from "@/tests/support/tenant";
import { LedgerApp } from "./app";
import { type Claims, ledgerContract } from "./contract";
import { ledgerToolsContract, startLedgerServer } from "./mcp";

export const CLERK = "clerk@example.com";
export const LEDGER_TOKEN = "the-secret-of-the-ledger";

const resource = "ledger.account";
const action =
  (key: string) =>
  (id: number, memo = key) => ({ resource, action: key, id: String(id), input: { memo } });

/** Items for a proposal. */
export const write = {
  /** Idempotent. */
  create: (name: string) => ({ resource, operation: "create", input: { name } }),
  /** Reconcilable, by a read of the record. */
  update: (id: number, input: object) => ({ resource, operation: "update", id: String(id), input }),
  delete: (id: number) => ({ resource, operation: "delete", id: String(id) }),
  close: action("close"),
  /** Reconcilable, by a marker. */
  entry: (id: number, memo = "entry") => ({
    resource: "ledger.entry",
    operation: "create",
    parent: { account: String(id) },
    input: { memo },
  }),
  /** Idempotent. */
  credit: action("credit"),
  /** Non-idempotent. */
  charge: action("charge"),
};

export function ledgerConfiguration(tenant: Tenant, base_url: string, claims: Claims = {}, settings = {}) {
  const crn = tenant.crn("ledger");
  return {
    apps: [ledgerContract(claims)],
    connections: [
      { name: "ledger", app: "ledger", base_url, secret: { type: "bearer", token: LEDGER_TOKEN }, ...settings },
    ],
    roles: [{ name: "clerk", permissions: ["agent.data.read", "agent.data.write", "ledger.*"] }],
    members: [{ email: CLERK, roles: ["clerk"] }],
    policies: [{ name: "ledger-access", statements: [{ effect: "allow", connections: [crn], operations: ["*"] }] }],
    agents: [{ name: "bookkeeper", policies: ["ledger-access"], bindings: { ledger: { crn } } }],
  };
}

/** Connects a tenant to a ledger of its own, with accounts 1 to 3, behind a recorder. `withMcp` adds its MCP server. */
export async function connectLedger(
  tenant: Tenant,
  { withMcp = false, ...claims }: Claims & { withMcp?: boolean } = {},
  settings = {},
) {
  const app = await new LedgerApp().start();
  const wire = await startRecorder(app.url);
  for (let count = 0; count < 3; count++) app.add();
  const configuration = ledgerConfiguration(tenant, wire.url, claims, settings);
  const server = withMcp ? await startLedgerServer(wire.url) : null;
  if (server) {
    const [name, crn] = ["ledger_tools", tenant.crn("ledger_tools")];
    configuration.apps.push(ledgerToolsContract(claims));
    configuration.connections.push({ ...configuration.connections[0], name, app: name, base_url: server.url });
    configuration.roles[0].permissions.push(`${name}.*`);
    configuration.policies[0].statements[0].connections.push(crn);
    configuration.agents[0].bindings[name] = { crn };
  }
  await tenant.apply(configuration);
  const agent = await tenant.agent("bookkeeper", { principal: CLERK });
  const propose = async (items: object | object[], more = {}) =>
    (await agent.call("data_mutate_batch", { items: [items].flat(), ...more })).plan;
  const finish = async (plan) => agent.ended(await tenant.approve(plan));
  return {
    app,
    /** What the gateway sent, and a way to disturb it. */
    wire,
    configuration,
    agent,
    propose,
    /** Approves a Plan, and gives it once it has ended. */
    finish,
    run: async (items: object | object[], more = {}) => finish(await propose(items, more)),
    read: async ({ id }) => (await agent.call("plan_status", { plan_id: id })).plan,
    close() {
      server?.close();
      return wire.close().finally(() => app.close());
    },
  };
}

export type Ledger = Awaited<ReturnType<typeof connectLedger>>;

export function statusesOf(plan): string[] {
  return plan.steps.map((step) => step.status);
}
