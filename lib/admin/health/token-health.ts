import type { MemberContext } from "@/lib/access/member";
import { callerStop } from "@/lib/bindings/admit";
import { type Caller, callerKey, loadCaller } from "@/lib/bindings/caller";
import { type ConnectionState, loadConnectionStates } from "@/lib/bindings/connection-health";
import type { DeclaredBinding } from "@/lib/bindings/manifest";
import { ownerFor, type Pin, resolvePin } from "@/lib/bindings/pins";
import { assignmentPage, distinct, searchPage, type Trouble } from "@/lib/bindings/trouble";
import type { WITH_CALLER } from "@/lib/plans/plan";
import type { Prisma } from "@/lib/platform/database/rows";
import { Problem } from "@/lib/platform/errors";
import { bindingTo, bindingTroubles, mayCallAny, unbound, valueTroubles } from "./reach";

export type Token = Prisma.AgentTokenGetPayload<{ include: typeof WITH_CALLER }>;
type StatesOf = (connectionId: string) => Promise<ConnectionState[]>;

function asProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  throw error;
}

function pinOrProblem(...args: Parameters<typeof resolvePin>): Pin | Problem {
  try {
    return resolvePin(...args);
  } catch (error) {
    return asProblem(error);
  }
}

function unresolved(caller: Caller, { scope }: DeclaredBinding, { code, message }: Problem): Trouble {
  const owner = scope && ownerFor(scope, caller);
  const page = scope && owner !== undefined ? assignmentPage({ scope, owner }) : tokensPage(caller);
  if (code === "binding_unassigned") return { code: "unassigned", detail: message, page };
  // No other token would help a customer whose own Assignment is wrong.
  const misassigned = `The Connection that is assigned to ${owner} serves only another customer. An owner must assign another.`;
  return { code: "wrong_customer", detail: scope === "customer" && owner ? misassigned : message, page };
}

export function tokensPage({ agent }: Caller | Token): string {
  return `/agents/${agent.name}?tab=tokens`;
}

async function callerTroubles(context: MemberContext, token: Token, statesOf: StatesOf): Promise<Trouble[]> {
  const page = searchPage("members", token.principal.email);
  const caller = await loadCaller(context, token).catch(asProblem);
  if (caller instanceof Problem) return [{ code: "not_admitted", detail: caller.message, page }];
  const { agent, principal, deployment } = caller;
  const stop = callerStop(context, caller);
  if (stop && agent.disabled) return [{ code: "disabled", detail: stop.detail, page: `/agents/${agent.name}` }];
  if (stop) return [{ code: "awaits_sign_in", detail: stop.detail, page }];
  const bindings = Object.entries(deployment.manifest.bindings);
  if (bindings.length === 0) return [unbound(agent.name)];

  const troubles: Trouble[] = [];
  let mayCallSome = false;
  for (const [name, declared] of bindings) {
    const pin = pinOrProblem(caller, name, declared);
    if (pin instanceof Problem) {
      troubles.push(unresolved(caller, declared, pin));
      continue;
    }
    for (const state of await statesOf(pin.connectionId)) {
      const binding = await bindingTo(context, caller, name, state);
      // Not every member is meant to use each of an agent's Apps.
      if (!mayCallAny(caller, binding)) continue;
      mayCallSome = true;
      troubles.push(...bindingTroubles(context, caller, binding, state));
      troubles.push(...valueTroubles(binding.connection, caller, tokensPage(caller)));
    }
  }
  if (troubles.length > 0 || mayCallSome) return distinct(troubles);
  const fault = `Agent "${agent.name}" may call nothing for ${principal.email}.`;
  const cure = "An owner must give them a role for its Apps, or the agent a Policy that allows what they may do.";
  return [{ code: "no_access", detail: `${fault} ${cure}`, page }];
}

/** Takes each token's caller through admission and authorization, without admitting a Run. By the token's id. */
export async function healthOfTokens(
  context: MemberContext,
  tokens: readonly Token[],
): Promise<Map<string, Trouble[]>> {
  const states = new Map<string, Promise<ConnectionState[]>>();
  const statesOf: StatesOf = (id) => {
    const found = states.get(id) ?? loadConnectionStates(context.db, { id });
    states.set(id, found);
    return found;
  };
  const byCaller = new Map<string, Trouble[]>();
  const health = new Map<string, Trouble[]>();
  for (const token of tokens) {
    if (token.expiresAt && token.expiresAt <= new Date()) {
      const detail = "The token has expired. Issue a new one.";
      health.set(token.id, [{ code: "expired", detail, page: tokensPage(token) }]);
      continue;
    }
    const troubles = byCaller.get(callerKey(token)) ?? (await callerTroubles(context, token, statesOf));
    byCaller.set(callerKey(token), troubles);
    health.set(token.id, troubles);
  }
  return health;
}
