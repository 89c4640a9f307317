import type { MemberContext } from "@/lib/access/member";
import { type Deployed, loadDeployed } from "@/lib/apply/deployed";
import { type Caller, loadStatements } from "@/lib/bindings/caller";
import { type Settings, templateFaults } from "@/lib/bindings/connection";
import { type ConnectionState, connectionTroubles } from "@/lib/bindings/connection-health";
import { loadApp } from "@/lib/bindings/contracts";
import { crnOf } from "@/lib/bindings/crn";
import type { Binding } from "@/lib/bindings/run";
import type { TemplateValues } from "@/lib/bindings/template";
import { searchPage, type Trouble } from "@/lib/bindings/trouble";
import { isAllowed } from "@/lib/calls/authorize";
import { enforceToolLimits } from "@/lib/calls/tool-limits";
import type { Operation, Resource } from "@/lib/contract/catalog";
import { supportedOperations } from "@/lib/contract/compile/build-app";
import { Problem } from "@/lib/platform/errors";
import { own } from "@/lib/platform/json";

/** An agent as it would act for a member who holds every permission, which is the most that it can do. */
export async function widestCaller({ db, member }: MemberContext, agent: Deployed): Promise<Caller> {
  const { id, name, disabled, deployment, manifest, contracts } = agent;
  return {
    ids: { agentId: id, principalId: member.id, customerId: null },
    key: "",
    agent: { name, disabled },
    deployment: { number: deployment, manifest, contracts },
    statements: await loadStatements(db, manifest),
    principal: { ...member, permissions: ["*"] },
    customer: null,
    bound: {},
    lastImplicitRun: null,
  };
}

export async function widestCallers(context: MemberContext): Promise<Caller[]> {
  const agents = await loadDeployed(context.db, { disabled: false });
  return Promise.all(agents.map((agent) => widestCaller(context, agent)));
}

/** The binding as a Run would have it if it led to this Connection. */
export async function bindingTo(
  { db, tenant }: MemberContext,
  { deployment }: Caller,
  name: string,
  { row, settings }: ConnectionState,
): Promise<Binding> {
  const connection = { id: row.id, tenantId: tenant.id, name: row.name, settings, sealedSecret: null };
  const app = await loadApp(db, row.app, own(deployment.contracts, row.app.key));
  return { name, crn: crnOf(tenant.slug, row.name), connection, app, stop: null };
}

function isWithinTool(caller: Caller, tool: string | null, binding: Binding, operation: Operation): boolean {
  try {
    enforceToolLimits({ caller, run: caller.deployment, tool }, binding, operation);
    return true;
  } catch (error) {
    if (error instanceof Problem) return false;
    throw error;
  }
}

/** Whether a call passes authorization, by itself or through one of the agent's Tools. */
export function mayCall(caller: Caller, binding: Binding, resource: Resource, operation: Operation): boolean {
  const tools = [null, ...caller.deployment.manifest.tools.map(({ name }) => name)];
  return (
    isAllowed(caller, binding, resource, operation) &&
    tools.some((tool) => isWithinTool(caller, tool, binding, operation))
  );
}

export function mayCallAny(caller: Caller, binding: Binding): boolean {
  return [...binding.app.resources.values()].some((resource) =>
    supportedOperations(resource).some((operation) => mayCall(caller, binding, resource, operation)),
  );
}

export function unbound(agent: string): Trouble {
  const detail = `Agent "${agent}" has no binding, so it reaches no App. An owner must add one.`;
  return { code: "no_access", detail, page: `/agents/${agent}` };
}

/** What stands between an agent and one Connection, whomever it acts for. */
export function bindingTroubles(
  context: MemberContext,
  widest: Caller,
  binding: Binding,
  state: ConnectionState,
): Trouble[] {
  const page = `/agents/${widest.agent.name}`;
  const troubles = connectionTroubles(context, state, binding.app);
  if (troubles.some(({ code }) => code === "connection_removed")) {
    const fault = `Agent "${widest.agent.name}" is bound to Connection "${state.row.name}", which has been removed.`;
    return [{ code: "connection_removed", detail: `${fault} An owner must bind another.`, page }];
  }
  if (mayCallAny(widest, binding)) return troubles;
  const fault = `Agent "${widest.agent.name}" may call nothing on Connection "${state.row.name}".`;
  const also = widest.deployment.manifest.tools_only ? ", and a Tool that needs one" : "";
  const detail = `${fault} An owner must give it a Policy that allows some operations${also}.`;
  return [...troubles, { code: "no_access", detail, page }];
}

/** The templates that cannot be filled. Those about someone whom `values` leaves out are not judged. */
export function valueTroubles(
  connection: { name: string; settings: Settings },
  values: Partial<TemplateValues>,
  otherwise: string,
): Trouble[] {
  const pages = {
    principal: values.principal && searchPage("members", values.principal.email),
    customer: values.customer && searchPage("customers", values.customer.key),
  };
  return templateFaults(connection, values).map(({ subject, message }) => ({
    code: "missing_value",
    detail: message,
    page: pages[subject] ?? otherwise,
  }));
}
