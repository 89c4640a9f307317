import { type Attributes, type Member, memberOf, servesCustomer } from "@/lib/access/member";
import { BUILT_IN_ROLES } from "@/lib/access/permissions";
import type { Statement } from "@/lib/access/policy";
import type { CustomerRow } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { Problem } from "@/lib/platform/errors";
import { type CallerRows, type CallerScope, readCallerRows } from "./caller-rows";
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
  readonly bound: CallerRows["bound"];
  readonly lastImplicitRun: CallerRows["run"];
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

function callerOf(ids: CallerIds, { agent, deployment, bound, run, ...rows }: CallerRows): Caller {
  if (!agent) throw gone("agent");
  if (!rows.principal) throw gone("principal");
  if (ids.customerId !== null && !rows.customer) throw gone("customer");
  const principal = memberOf(rows.principal, new Map([...BUILT_IN_ROLES, ...Object.entries(rows.roles ?? {})]));
  const customer = rows.customer && customerOf(rows.customer);
  if (!servesCustomer(principal, customer?.key ?? null)) {
    const limit = `${principal.email} may act only for ${principal.customers.join(", ")}`;
    throw new Problem("forbidden", `${limit}. Ask an owner for a token that is tied to such a customer.`);
  }
  const manifest = deployment.manifest as Manifest;
  return {
    ids,
    key: callerKey(ids),
    agent: { name: agent.name, disabled: agent.disabled },
    deployment: { number: deployment.number, manifest, contracts: deployment.contracts as ContractPins },
    statements: rows.statements.flat(),
    principal,
    customer,
    bound,
    lastImplicitRun: run,
  };
}

export function loadCaller(scope: CallerScope, { agentId, principalId, customerId }: CallerIds): Promise<Caller> {
  const ids = { agentId, principalId, customerId };
  const key = callerKey(ids);
  return scope.cached(`caller ${key}`, async () => callerOf(ids, await readCallerRows(scope, key)));
}

/** How an audit event names a caller. */
export function namesOf(caller: Caller): { agent: string; principal: string; customer: string | null } {
  return { agent: caller.agent.name, principal: caller.principal.email, customer: caller.customer?.key ?? null };
}
