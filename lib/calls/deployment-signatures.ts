import { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import type { Settings } from "@/lib/bindings/connection";
import { loadApp } from "@/lib/bindings/contracts";
import { connectionNameIn } from "@/lib/bindings/crn";
import type { ContractPins, DeclaredBinding, Manifest } from "@/lib/bindings/manifest";
import { supportedOperations } from "@/lib/contract/compile/build-app";
import { Problem } from "@/lib/platform/errors";
import { own, parseJson } from "@/lib/platform/json";
import { type Signature, signatureOf, signatureSchema } from "./signature";

export const deploymentSignaturesSchema = z.object({
  agent: z.string(),
  deployment: z.number(),
  bindings: z.record(z.string(), z.array(signatureSchema)),
});
export type DeploymentSignatures = z.output<typeof deploymentSignaturesSchema>;

async function signaturesOf(
  { db, tenant }: MemberContext,
  binding: DeclaredBinding,
  pins: ContractPins,
): Promise<Signature[]> {
  const where = binding.crn
    ? { name: connectionNameIn(binding.crn, tenant.slug) ?? "" }
    : { app: { key: binding.app } };
  const row = await db.app.findFirstOrThrow({ where: binding.crn ? { connections: { some: where } } : where.app });
  const connections = await db.connection.findMany({
    where: { ...where, removedAt: null },
    select: { revisions: { orderBy: { number: "desc" }, take: 1, select: { settings: true } } },
  });
  const revisions = connections.flatMap((connection) => connection.revisions);
  const fixed = [
    ...new Set(revisions.flatMap(({ settings }) => Object.keys((parseJson(settings) as Settings).context))),
  ];
  const filled = binding.crn ? { always: fixed } : { always: [], maybe: fixed };
  const app = await loadApp(db, row, own(pins, row.key));
  return [...app.resources.values()].flatMap((resource) =>
    supportedOperations(resource).map((operation) => signatureOf(resource, operation, filled)),
  );
}

/** Every operation of the Contract revisions that a Deployment pins. Who may call which is settled for each call. */
export async function deploymentSignatures(
  context: MemberContext,
  name: string,
  number?: number,
): Promise<DeploymentSignatures> {
  const { db } = context;
  const agent = await db.agent.findFirst({ where: { name, removedAt: null } });
  if (!agent) throw new Problem("not_found", "There is no agent of this name. Check it against the list of agents.");
  const deployment = number ?? agent.deployment;
  if (deployment > agent.deployment)
    throw new Problem("not_found", `This agent's Deployments are 1 to ${agent.deployment}. Name one of those.`);
  const { manifest, contracts } = await db.deployment.findFirstOrThrow({
    where: { agentId: agent.id, number: deployment },
  });
  const bindings: DeploymentSignatures["bindings"] = {};
  for (const [binding, declared] of Object.entries((manifest as Manifest).bindings)) {
    bindings[binding] = await signaturesOf(context, declared, contracts as ContractPins);
  }
  return { agent: name, deployment, bindings };
}
