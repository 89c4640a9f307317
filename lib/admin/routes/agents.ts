import { z } from "zod";
import { stopAgent } from "@/lib/admin/stop-agent";
import { abilitiesQuerySchema, abilitiesSchema, listAbilities } from "@/lib/admin/views/abilities";
import {
  agentViewSchema,
  deploymentViewSchema,
  findAgent,
  listAgents,
  listDeployments,
  showAgent,
} from "@/lib/admin/views/agents";
import { nextCursor, numberedQuery, searchQuery } from "@/lib/admin/views/listing";
import { listPolicies, policyViewSchema } from "@/lib/admin/views/policies";
import { explainFor, whyQuerySchema } from "@/lib/admin/views/why";
import { explanationSchema } from "@/lib/calls/explain";
import { noInput, route, TENANT } from "@/lib/http/route";
import { agentWritesQuerySchema, agentWritesSchema, listAgentWrites } from "@/lib/plans/views/agent-writes";

export const deploymentRoutes = [
  route({
    method: "GET",
    path: `${TENANT}/agents`,
    summary: "List agents by name. Their manifests need config.apply",
    permission: "member",
    input: z.strictObject(searchQuery),
    output: z.object({ agents: z.array(agentViewSchema), next_cursor: nextCursor }),
    handle: listAgents,
  }),
  route({
    method: "GET",
    path: `${TENANT}/agents/{agent}`,
    summary: "Show an agent. Its manifest needs config.apply",
    permission: "member",
    input: noInput,
    output: z.object({ agent: agentViewSchema }),
    handle: async (context, _, { params }) => ({ agent: await showAgent(context, params.agent) }),
  }),
  route({
    method: "GET",
    path: `${TENANT}/agents/{agent}/deployments`,
    summary: "List an agent's Deployments, newest first",
    permission: "config.apply",
    input: z.strictObject(numberedQuery),
    output: z.object({ deployments: z.array(deploymentViewSchema), next_cursor: nextCursor }),
    handle: ({ db }, query, { params }) => listDeployments(db, params.agent, query),
  }),
  route({
    method: "GET",
    path: `${TENANT}/agents/{agent}/abilities`,
    summary: "List all that an agent may call, by Resource, with the rules that decide each write",
    permission: "config.apply",
    input: abilitiesQuerySchema,
    output: abilitiesSchema,
    handle: (context, query, { params }) => listAbilities(context, params.agent, query),
  }),
  route({
    method: "GET",
    path: `${TENANT}/agents/{agent}/why`,
    summary: "Explain whether an agent may call an operation for a principal, check by check. Nothing is called",
    permission: "config.apply",
    input: whyQuerySchema,
    output: explanationSchema,
    handle: (context, query, { params }) => explainFor(context, params.agent, query),
  }),
  route({
    method: "POST",
    path: `${TENANT}/agents/{agent}/stop`,
    summary: "Disable an agent and cancel its open Plans, other than Undos",
    permission: "config.apply",
    input: noInput,
    output: z.object({ cancelled: z.int() }),
    handle: async (context, _, { params }) => ({ cancelled: await stopAgent(context, params.agent) }),
  }),
  route({
    method: "GET",
    path: `${TENANT}/agents/{agent}/writes`,
    summary: "List the Plans of an agent that wrote since some time, newest first, with what can be undone",
    permission: "plans.read",
    input: agentWritesQuerySchema,
    output: agentWritesSchema,
    handle: async (context, query, { params }) =>
      listAgentWrites(context, (await findAgent(context.db, params.agent)).id, query),
  }),
  route({
    method: "GET",
    path: `${TENANT}/policies`,
    summary: "List Policies by name, with the agents that use them",
    permission: "config.apply",
    input: z.strictObject(searchQuery),
    output: z.object({ policies: z.array(policyViewSchema), next_cursor: nextCursor }),
    handle: (context, query) => listPolicies(context, query),
  }),
] as const;
