import type { MemberContext } from "@/lib/access/member";
import type { Deployed } from "@/lib/apply/deployed";
import { agentStop } from "@/lib/bindings/admit";
import type { Caller } from "@/lib/bindings/caller";
import { loadConnectionStates } from "@/lib/bindings/connection-health";
import { connectionNameIn } from "@/lib/bindings/crn";
import type { DeclaredBinding } from "@/lib/bindings/manifest";
import { assignmentPage, distinct, type Trouble } from "@/lib/bindings/trouble";
import { healthOfAssignments } from "./assignment-health";
import { bindingTo, bindingTroubles, unbound, widestCaller } from "./reach";

/** Enough to find one that works, unless something is wrong with all. */
const ASSIGNMENTS_TRIED = 25;

/** A scoped binding works if it works for someone. Each of its Assignments has a health of its own. */
async function scopedTroubles(
  context: MemberContext,
  widest: Caller,
  { scope = "tenant", key }: DeclaredBinding,
): Promise<Trouble[]> {
  const assignments = await context.db.assignment.findMany({
    where: { scope, key, current: true, revokedAt: null },
    orderBy: { id: "desc" },
    take: ASSIGNMENTS_TRIED,
  });
  const all = [...(await healthOfAssignments(context, assignments, [widest])).values()];
  if (all.some((troubles) => troubles.length === 0)) return [];
  const detail = `No Connection is assigned as "${key}", which agent "${widest.agent.name}" needs. An owner must assign one.`;
  return all[0] ?? [{ code: "unassigned", detail, page: assignmentPage({ scope }) }];
}

/** What keeps an agent from working for anyone. What depends on the principal or the customer is a token's trouble. */
export async function agentTroubles(context: MemberContext, agent: Deployed): Promise<Trouble[]> {
  const widest = await widestCaller(context, agent);
  const page = `/agents/${agent.name}`;
  const stop = agentStop(widest);
  const troubles: Trouble[] = stop ? [{ code: "disabled", detail: stop.detail, page }] : [];
  const bindings = Object.entries(agent.manifest.bindings);
  const customers = new Set<string>();
  for (const [name, declared] of bindings) {
    if (!declared.crn) {
      troubles.push(...(await scopedTroubles(context, widest, declared)));
      continue;
    }
    const where = { name: connectionNameIn(declared.crn, context.tenant.slug) ?? "" };
    for (const state of await loadConnectionStates(context.db, where)) {
      troubles.push(...bindingTroubles(context, widest, await bindingTo(context, widest, name, state), state));
      if (state.row.customer) customers.add(state.row.customer.key);
    }
  }
  if (bindings.length === 0) troubles.push(unbound(agent.name));
  if (customers.size > 1) {
    const fault = `Agent "${agent.name}" is bound to Connections of ${[...customers].join(" and ")}, and no token is for more than one customer.`;
    troubles.push({ code: "wrong_customer", detail: `${fault} An owner must bind others.`, page });
  }
  return distinct(troubles);
}
