import { NOTES_TOKEN, type Notes, WRITER } from "./notes";
import type { Tenant } from "./tenant";

/** Applies the Connection "notes" with some of its keys changed. */
export function changeConnection(tenant: Tenant, notes: Notes, changes: object) {
  return tenant.apply({ connections: [{ ...notes.configuration.connections[0], ...changes }] });
}

export function readNote(agent, id = "1", headers?: Record<string, string>) {
  return agent.call("data_detail", { resource: "notes.note", id }, headers);
}

export async function eventsOf(tenant: Tenant, type: string) {
  const { events } = await tenant.owner.get("/audit?limit=500");
  return events.filter((event) => event.type === type);
}

/** Adds the customers globex and initech, and the agent "support", whose binding is per customer. Nobody is assigned. */
export async function addSupport(tenant: Tenant, notes: Notes) {
  await tenant.apply({
    customers: [
      { key: "globex", name: "Globex", attributes: { entity: "le_globex" } },
      { key: "initech", name: "Initech", attributes: { entity: "le_main" } },
    ],
    policies: [{ name: "all", statements: [{ effect: "allow", connections: ["*"], operations: ["*"] }] }],
    agents: [
      { name: "support", policies: ["all"], bindings: { notes: { app: "notes", scope: "customer", key: "theirs" } } },
    ],
  });
  /** The body that makes a customer's Connection and Assignment. */
  const connectionOf = (owner: string, more = {}) => ({
    app: "notes",
    base_url: notes.app.url,
    context: { legalEntity: { public_id: "{customer.attributes.entity}" } },
    secret: { type: "bearer", token: NOTES_TOKEN },
    assignment: { key: "theirs", scope: "customer", owner },
    ...more,
  });
  return {
    connectionOf,
    connect: (owner: string, more = {}) => tenant.owner.post("/connections", connectionOf(owner, more)),
    globex: await tenant.agent("support", { principal: WRITER, customer: "globex" }),
    initech: await tenant.agent("support", { principal: WRITER, customer: "initech" }),
  };
}

/** The first note of globex. Notes 1 to 142 are initech's. */
export const GLOBEX_NOTE = "143";
