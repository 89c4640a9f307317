import { z } from "zod";
import { type MemberContext, requirePermission, servesCustomer, workServedBy } from "@/lib/access/member";
import { holds } from "@/lib/access/permissions";
import { mintToken } from "@/lib/access/token";
import { recordEvent } from "@/lib/audit/record-event";
import type { Prisma } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { invalidInput, Problem } from "@/lib/platform/errors";
import { emailSchema, nameSchema } from "@/lib/platform/schemas";
import { secondsAfter } from "@/lib/platform/time";
import type { CallerIds } from "./caller";

const TEN_YEARS = 10 * 365 * 24 * 60 * 60;

export const lifetimeSchema = z.int().min(1).max(TEN_YEARS).nullish().describe("Seconds. Left out: no expiry.");

export const newAgentTokenSchema = z.strictObject({
  principal: emailSchema,
  customer: nameSchema.nullish(),
  expires_in: lifetimeSchema,
});

export type CallerNames = { agent: string; principal: string; customer?: string | null };

/** The caller that these names stand for, if the member may act as it: their own, or anyone's with the permission. */
export async function callerIdsFor(
  db: Tables,
  member: MemberContext["member"],
  names: CallerNames,
): Promise<CallerIds> {
  const key = names.customer ?? null;
  if (names.principal !== member.email) requirePermission(member, "tokens.issue_for_others");
  if (!servesCustomer(member, key)) {
    throw new Problem("forbidden", `You may act only for ${member.customers.join(", ")}. Name one as "customer".`);
  }
  const agent = await db.agent.findFirst({ where: { name: names.agent, removedAt: null } });
  if (!agent) throw new Problem("not_found", 'There is no agent of this name. Add it under "agents" first.');
  const principal = await db.member.findFirst({ where: { email: names.principal, removedAt: null } });
  if (!principal) throw invalidInput([{ path: "/principal", message: "No member has this address." }]);
  const customer = key === null ? null : await db.customer.findFirst({ where: { key, removedAt: null } });
  if (key !== null && !customer) throw invalidInput([{ path: "/customer", message: "No customer has this key." }]);
  if (!servesCustomer(principal, key)) {
    const message = `${principal.email} may act only for ${principal.customers.join(", ")}. Name one of those.`;
    throw invalidInput([{ path: "/customer", message }]);
  }
  return { agentId: agent.id, principalId: principal.id, customerId: customer?.id ?? null };
}

export function issueAgentToken(
  { db, member, actor }: MemberContext,
  agent: string,
  { principal, customer, expires_in }: z.output<typeof newAgentTokenSchema>,
): Promise<{ id: string; token: string }> {
  return db.transaction(async (tx) => {
    const ids = await callerIdsFor(tx, member, { agent, principal, customer });
    const { token, hash } = mintToken("agent");
    const expiresAt = expires_in ? secondsAfter(new Date(), expires_in) : null;
    const { id } = await tx.agentToken.create({ data: { ...ids, hash, expiresAt, createdBy: member.email } });
    recordEvent(tx, { type: "token.issued", actor, agent, principal, customer, data: { id, kind: "agent" } });
    return { id, token };
  });
}

/** The tokens that a member may see and revoke: their own, and with the right to issue for others, anyone's. */
export function tokensWithinReach(member: MemberContext["member"]): Prisma.AgentTokenWhereInput {
  const reachesOthers = holds(member, "tokens.issue_for_others") || holds(member, "config.apply");
  return {
    principalId: reachesOthers ? undefined : member.id,
    ...workServedBy(member),
  };
}
