import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import { holds } from "@/lib/access/permissions";
import { enterTenant, type Person, tenantsOf } from "@/lib/access/person";
import { hashToken, mintToken } from "@/lib/access/token";
import { recordEvent } from "@/lib/audit/record-event";
import { callerIdsFor } from "@/lib/bindings/agent-tokens";
import type { Manifest } from "@/lib/bindings/manifest";
import type { Platform } from "@/lib/platform/platform";
import { secondsAfter } from "@/lib/platform/time";
import type { Authorization } from "./authorization";
import { destinationOf } from "./redirects";

const CODE_SECONDS = 5 * 60;

const choiceSchema = z.object({
  slug: z.string(),
  name: z.string(),
  may_read: z.boolean(),
  may_write: z.boolean(),
  agents: z.array(z.object({ name: z.string(), bindings: z.array(z.string()), needs_customer: z.boolean() })),
  customers: z.array(z.object({ key: z.string(), name: z.string() })),
});

export const consentSchema = z.object({
  email: z.string(),
  client: z.object({ name: z.string().describe("The client's own claim."), host: z.string().nullable() }),
  destination: z.object({ kind: z.enum(["site", "computer"]), name: z.string() }),
  deny_url: z.string(),
  tenants: z.array(choiceSchema),
});
export type Consent = z.output<typeof consentSchema>;

async function choicesIn(platform: Platform, person: Person, slug: string): Promise<z.output<typeof choiceSchema>> {
  const { db, tenant, member } = await enterTenant(platform, person, slug);
  const isLimited = member.customers.length > 0;
  const live = await db.agent.findMany({ where: { removedAt: null, disabled: false } });
  const deployments = await db.deployment.findMany({
    where: { OR: live.map(({ id, deployment }) => ({ agentId: id, number: deployment })) },
    include: { agent: true },
    orderBy: { agent: { name: "asc" } },
  });
  const agents = deployments.map(({ agent, manifest }) => {
    const { bindings } = manifest as Manifest;
    const isScoped = Object.values(bindings).some((binding) => "scope" in binding && binding.scope === "customer");
    return { name: agent.name, bindings: Object.keys(bindings), needs_customer: isLimited || isScoped };
  });
  const where = { removedAt: null, key: isLimited ? { in: [...member.customers] } : undefined };
  const customers = agents.some((agent) => agent.needs_customer)
    ? await db.customer.findMany({ where, orderBy: { name: "asc" } })
    : [];
  const rights = { may_read: holds(member, "agent.data.read"), may_write: holds(member, "agent.data.write") };
  return { slug, name: tenant.name, ...rights, agents, customers };
}

/** Who asks, and each caller that the person could let it act as. */
export async function describeConsent(platform: Platform, person: Person, asked: Authorization): Promise<Consent> {
  const tenants = await tenantsOf(platform, person);
  return {
    email: person.email,
    client: asked.client,
    destination: destinationOf(asked.redirectUri),
    deny_url: asked.answer({ error: "access_denied" }),
    tenants: await Promise.all(tenants.map(({ slug }) => choicesIn(platform, person, slug))),
  };
}

/** Issues the grant's agent token, which expires with the code unless that is exchanged. Gives the code. */
export function grantConsent(
  { db, member, actor }: MemberContext,
  { client, redirectUri, codeChallenge }: Authorization,
  choice: { agent: string; customer?: string | null },
): Promise<string> {
  const caller = { ...choice, principal: member.email };
  const grantId = randomUUID();
  const code = mintToken("code");
  const expiresAt = secondsAfter(new Date(), CODE_SECONDS);
  return db.transaction(async (tx) => {
    const ids = await callerIdsFor(tx, member, caller);
    const { id } = await tx.agentToken.create({
      data: { ...ids, hash: hashToken(grantId), expiresAt, createdBy: member.email },
    });
    await tx.clientGrant.create({
      data: { id: grantId, tokenId: id, clientId: client.id, clientName: client.name, redirectUri, codeChallenge },
    });
    await tx.grantSecret.create({ data: { hash: code.hash, grantId, expiresAt } });
    const data = { id, kind: "agent", client: client.name, destination: destinationOf(redirectUri).name };
    recordEvent(tx, { type: "token.issued", actor, ...caller, data });
    return code.token;
  });
}
