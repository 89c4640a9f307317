import { type Attributes, loadMember, type Member, servesCustomer } from "@/lib/access/member";
import type { Statement } from "@/lib/access/policy";
import type { TenantScope } from "@/lib/platform/database/database";
import type { CustomerRow } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { Problem } from "@/lib/platform/errors";
import type { ContractPins, Manifest } from "./manifest";

export interface Customer {
  readonly id: string;
  readonly key: string;
  readonly name: string;
  readonly attributes: Attributes;
}

/** The columns by which a token, a Run or a Plan belongs to a caller. */
export type CallerIds = { agentId: string; principalId: string; customerId: string | null };

/** What an agent token stands for, with the authority that it has now. */
export interface Caller {
  readonly ids: CallerIds;
  readonly key: string;
  readonly agent: { name: string; disabled: boolean };
  readonly deployment: { number: number; manifest: Manifest; contracts: ContractPins };
  readonly statements: readonly Statement[];
  readonly principal: Member;
  readonly customer: Customer | null;
}

export function callerKey({ agentId, principalId, customerId }: CallerIds): string {
  return `${agentId} ${principalId} ${customerId ?? ""}`;
}

function gone(what: string): Problem {
  return new Problem("unauthenticated", `The token's ${what} has been removed. Ask an owner for a new token.`);
}

export function customerOf({ id, key, name, attributes }: CustomerRow): Customer {
  return { id, key, name, attributes: attributes as Attributes };
}

export async function findCustomer(db: Tables, where: { id: string } | { key: string }): Promise<Customer | null> {
  const row = await db.customer.findFirst({ where: { ...where, removedAt: null } });
  return row && customerOf(row);
}

export async function loadStatements(db: Tables, manifest: Manifest): Promise<Statement[]> {
  const policies = await db.policy.findMany({ where: { name: { in: manifest.policies } } });
  return policies.flatMap((policy) => policy.statements as Statement[]);
}

async function readCaller(db: Tables, ids: CallerIds): Promise<Caller> {
  const agent = await db.agent.findFirst({ where: { id: ids.agentId, removedAt: null } });
  if (!agent) throw gone("agent");
  const principal = await loadMember(db, { id: ids.principalId });
  if (!principal) throw gone("principal");
  const customer = ids.customerId === null ? null : await findCustomer(db, { id: ids.customerId });
  if (ids.customerId !== null && !customer) throw gone("customer");
  if (!servesCustomer(principal, customer?.key ?? null)) {
    const limit = `${principal.email} may act only for ${principal.customers.join(", ")}`;
    throw new Problem("forbidden", `${limit}. Ask an owner for a token that is tied to such a customer.`);
  }
  const deployment = await db.deployment.findFirstOrThrow({ where: { agentId: agent.id, number: agent.deployment } });
  const manifest = deployment.manifest as Manifest;
  return {
    ids,
    key: callerKey(ids),
    agent: { name: agent.name, disabled: agent.disabled },
    deployment: { number: deployment.number, manifest, contracts: deployment.contracts as ContractPins },
    statements: await loadStatements(db, manifest),
    principal,
    customer,
  };
}

export function loadCaller(scope: TenantScope, { agentId, principalId, customerId }: CallerIds): Promise<Caller> {
  const ids = { agentId, principalId, customerId };
  return scope.cached(`caller ${callerKey(ids)}`, () => readCaller(scope.db, ids));
}

/** How an audit event names a caller. */
export function namesOf(caller: Caller): { agent: string; principal: string; customer: string | null } {
  return { agent: caller.agent.name, principal: caller.principal.email, customer: caller.customer?.key ?? null };
}
