import type { ContractPins, Manifest } from "@/lib/bindings/manifest";
import type { AgentRow, Prisma } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { own } from "@/lib/platform/json";

/** An agent with the Deployment that it uses now. */
export interface Deployed extends AgentRow {
  readonly manifest: Manifest;
  readonly contracts: ContractPins;
  readonly deployedAt: Date;
  /** The keys of the Apps whose Contract has changed since. */
  readonly newerContracts: string[];
}

/** By name. */
export async function loadDeployed(db: Tables, where: Prisma.AgentWhereInput = {}, take?: number): Promise<Deployed[]> {
  const rows = await db.agent.findMany({ where: { ...where, removedAt: null }, orderBy: { name: "asc" }, take });
  const deployments = await db.deployment.findMany({
    where: { OR: rows.map(({ id, deployment }) => ({ agentId: id, number: deployment })) },
  });
  const byAgent = new Map(deployments.map((deployment) => [deployment.agentId, deployment]));
  const apps = await db.app.findMany({ where: { removedAt: null }, orderBy: { key: "asc" } });
  return rows.flatMap((row) => {
    const deployment = byAgent.get(row.id);
    if (!deployment) return [];
    const contracts = deployment.contracts as ContractPins;
    const newer = apps.filter(({ key, revision }) => (own(contracts, key) ?? revision) !== revision);
    const manifest = deployment.manifest as Manifest;
    return {
      ...row,
      manifest,
      contracts,
      deployedAt: deployment.createdAt,
      newerContracts: newer.map(({ key }) => key),
    };
  });
}
