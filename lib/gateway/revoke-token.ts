import { changeTenant } from "@/lib/access/change-tenant";
import type { MemberContext } from "@/lib/access/member";
import type { Actor } from "@/lib/audit/event";
import { recordEvent } from "@/lib/audit/record-event";
import { tokensWithinReach } from "@/lib/bindings/agent-tokens";
import { cancelOpenPlans } from "@/lib/plans/lifecycle/cancel";
import { WITH_CALLER } from "@/lib/plans/plan";
import type { Prisma } from "@/lib/platform/database/rows";
import type { TenantDb } from "@/lib/platform/database/tenant";

/** Revokes an agent token and cancels the Plans that it proposed. False if there is no such token. */
export function revokeToken(db: TenantDb, where: Prisma.AgentTokenWhereInput, actor: Actor): Promise<boolean> {
  return changeTenant(db, async (tx) => {
    const token = await tx.agentToken.findFirst({ where, include: WITH_CALLER });
    if (!token || token.revokedAt) return token !== null;
    const { id } = token;
    await tx.agentToken.update({ where: { id }, data: { revokedAt: new Date() } });
    const names = { agent: token.agent.name, principal: token.principal.email, customer: token.customer?.key };
    recordEvent(tx, { type: "token.revoked", actor, ...names, data: { id, kind: "agent" } });
    await cancelOpenPlans(tx, { tokenId: id }, actor);
    return true;
  });
}

/** False if the member has no such token in reach. */
export function revokeAgentToken({ db, member, actor }: MemberContext, id: string): Promise<boolean> {
  return revokeToken(db, { ...tokensWithinReach(member), id }, actor);
}
