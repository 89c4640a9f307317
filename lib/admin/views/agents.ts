import { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import { holds } from "@/lib/access/permissions";
import { agentTroubles } from "@/lib/admin/health/agent-health";
import { type Deployed, loadDeployed } from "@/lib/apply/deployed";
import { stateOf, versionSchema } from "@/lib/apply/versions";
import { type ContractPins, type Manifest, manifestSchema } from "@/lib/bindings/manifest";
import { type Trouble, troublesSchema } from "@/lib/bindings/trouble";
import type { DeploymentRow } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { Problem } from "@/lib/platform/errors";
import { pageOf, timeSchema } from "@/lib/platform/schemas";
import { iso } from "@/lib/platform/time";
import { containing, type NumberedQuery, names, type SearchQuery } from "./listing";

const pinsSchema = z.record(z.string(), z.string());

export const agentViewSchema = z.object({
  name: z.string(),
  description: z.string().nullable(),
  disabled: z.boolean(),
  troubles: troublesSchema,
  deployment: z.int(),
  deployed_at: timeSchema,
  per_customer: z.boolean().describe("Whether a binding is scoped to the customer, so that its tokens need one."),
  manifest: manifestSchema.nullable().describe("Null without config.apply."),
  newer_contracts: names.describe("The Apps whose Contract has changed since it was deployed. Needs config.apply."),
  contracts: pinsSchema.describe("The revision that it pins of each App. Needs config.apply."),
  version: versionSchema.nullable(),
});
export type AgentView = z.output<typeof agentViewSchema>;

const contentSchema = z.object({ manifest: manifestSchema, contracts: pinsSchema });
export type DeploymentContent = z.output<typeof contentSchema>;

export const deploymentViewSchema = contentSchema.extend({
  number: z.int(),
  created_by: z.string(),
  created_at: timeSchema,
  previous: contentSchema.nullable().describe("The Deployment that this one replaced."),
});
export type DeploymentView = z.output<typeof deploymentViewSchema>;

/** The details name Connections and customers, which are not for every member to know. */
function inOutline(troubles: Trouble[], agent: string): Trouble[] {
  const detail = "Some or all of its calls will fail. An owner can see the cause here.";
  return troubles
    .slice(0, 1)
    .map((first) => (first.code === "disabled" ? first : { code: first.code, detail, page: `/agents/${agent}` }));
}

async function viewOf(context: MemberContext, agent: Deployed): Promise<AgentView> {
  const { manifest } = agent;
  const configures = holds(context.member, "config.apply");
  const troubles = await agentTroubles(context, agent);
  return {
    name: agent.name,
    description: manifest.description ?? null,
    disabled: agent.disabled,
    troubles: configures ? troubles : inOutline(troubles, agent.name),
    deployment: agent.deployment,
    deployed_at: iso(agent.deployedAt),
    per_customer: Object.values(manifest.bindings).some(({ scope }) => scope === "customer"),
    ...(configures ? stateOf.agent(agent) : { manifest: null, contracts: {}, version: null }),
    newer_contracts: configures ? agent.newerContracts : [],
  };
}

export async function findAgent(db: Tables, name: string): Promise<Deployed> {
  const [agent] = await loadDeployed(db, { name });
  if (!agent) throw new Problem("not_found", "There is no agent of this name. It may have been removed.");
  return agent;
}

export async function showAgent(context: MemberContext, name: string): Promise<AgentView> {
  return viewOf(context, await findAgent(context.db, name));
}

export async function listAgents(
  context: MemberContext,
  { search, limit, cursor }: SearchQuery,
): Promise<{ agents: AgentView[]; next_cursor: string | null }> {
  const where = { name: { gt: cursor }, AND: { name: containing(search) } };
  const found = await loadDeployed(context.db, where, limit + 1);
  const { rows, next_cursor } = pageOf(found, limit, (row) => row.name);
  return { agents: await Promise.all(rows.map((row) => viewOf(context, row))), next_cursor };
}

function contentOf({ manifest, contracts }: DeploymentRow): DeploymentContent {
  return { manifest: manifest as Manifest, contracts: contracts as ContractPins };
}

export async function listDeployments(
  db: Tables,
  name: string,
  { limit, cursor }: NumberedQuery,
): Promise<{ deployments: DeploymentView[]; next_cursor: string | null }> {
  const found = await db.deployment.findMany({
    where: { agentId: (await findAgent(db, name)).id, number: { lt: cursor } },
    orderBy: { number: "desc" },
    take: limit + 1,
  });
  const { rows, next_cursor } = pageOf(found, limit, (row) => String(row.number));
  const deployments = rows.map((row, at) => {
    const previous = found[at + 1];
    return {
      ...contentOf(row),
      number: row.number,
      created_by: row.createdBy,
      created_at: iso(row.createdAt),
      previous: previous ? contentOf(previous) : null,
    };
  });
  return { deployments, next_cursor };
}
