import { loadMembers, type MemberContext } from "@/lib/access/member";
import { type Caller, customerOf } from "@/lib/bindings/caller";
import {
  type ConnectionState,
  connectionTroubles,
  loadConnectionStates,
  wrongCustomer,
} from "@/lib/bindings/connection-health";
import { isOpenTo } from "@/lib/bindings/pins";
import type { TemplateValues } from "@/lib/bindings/template";
import { assignmentPage, distinct, type Trouble } from "@/lib/bindings/trouble";
import { unique } from "@/lib/contract/values";
import type { AssignmentRow, Scope } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { bindingTo, bindingTroubles, valueTroubles } from "./reach";

type Owner = Partial<TemplateValues>;

/** By scope and name. */
async function loadOwners(db: Tables, assignments: readonly AssignmentRow[]): Promise<Map<string, Owner>> {
  const named = (scope: Scope): string[] =>
    unique(assignments.flatMap((each) => (each.scope === scope ? each.owner : [])));
  const customers = await db.customer.findMany({ where: { key: { in: named("customer") }, removedAt: null } });
  const members = await loadMembers(db, { email: { in: named("principal") } });
  return new Map<string, Owner>([
    ...customers.map((row) => [`customer ${row.key}`, { customer: customerOf(row) }] as const),
    ...members.map((principal) => [`principal ${principal.email}`, { principal }] as const),
  ]);
}

/** Whether every token of this owner may use the Connection. Those of a member with one customer are all for that one. */
function servesOwner({ row }: ConnectionState, { customer, principal }: Owner): boolean {
  const [only, other] = principal?.customers ?? [];
  return isOpenTo(row, customer?.id ?? null) || (other === undefined && only === row.customer?.key);
}

async function troublesOf(
  context: MemberContext,
  assignment: AssignmentRow,
  state: ConnectionState,
  owner: Owner,
  agents: readonly Caller[],
): Promise<Trouble[]> {
  const { row, settings } = state;
  const page = assignmentPage(assignment);
  const assigned = `Connection "${row.name}" is assigned to ${assignment.owner || "the tenant"} as "${assignment.key}"`;
  if (row.removedAt)
    return [
      { code: "connection_removed", detail: `${assigned}, but has been removed. An owner must assign another.`, page },
    ];
  const uses = agents.flatMap((agent) =>
    Object.entries(agent.deployment.manifest.bindings)
      .filter(([, { scope, key }]) => scope === assignment.scope && key === assignment.key)
      .map(([name, { app }]) => ({ agent, name, app })),
  );
  const troubles = servesOwner(state, owner) ? [] : [wrongCustomer(state, assignment)];
  if (uses.length === 0) troubles.push(...connectionTroubles(context, state));
  for (const { agent, name, app } of uses) {
    if (app === row.app.key) {
      troubles.push(...bindingTroubles(context, agent, await bindingTo(context, agent, name, state), state));
      continue;
    }
    const detail = `${assigned}, where agent "${agent.agent.name}" needs one of the App "${app}". An owner must assign another.`;
    troubles.push({ code: "wrong_app", detail, page });
  }
  return distinct([...troubles, ...valueTroubles({ name: row.name, settings }, owner, page)]);
}

/** The health of each Assignment by its id, for those of `agents` that use its key. Each comes from `widestCaller`. */
export async function healthOfAssignments(
  context: MemberContext,
  assignments: readonly AssignmentRow[],
  agents: readonly Caller[],
  known?: readonly ConnectionState[],
): Promise<Map<string, Trouble[]>> {
  const { db } = context;
  const ids = unique(assignments.map(({ connectionId }) => connectionId));
  const states = known ?? (await loadConnectionStates(db, { id: { in: ids } }));
  const byId = new Map(states.map((state) => [state.row.id, state]));
  const owners = await loadOwners(db, assignments);
  const health = new Map<string, Trouble[]>();
  for (const assignment of assignments) {
    const state = byId.get(assignment.connectionId);
    const owner = owners.get(`${assignment.scope} ${assignment.owner}`) ?? {};
    if (state) health.set(assignment.id, await troublesOf(context, assignment, state, owner, agents));
  }
  return health;
}
