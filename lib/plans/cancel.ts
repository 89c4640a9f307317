import { changeTenant } from "@/lib/access/change-tenant";
import type { Member, MemberContext } from "@/lib/access/member";
import type { Actor } from "@/lib/audit/event";
import { recordEvent } from "@/lib/audit/record-event";
import { tokensWithinReach } from "@/lib/bindings/agent-tokens";
import { loadRun } from "@/lib/bindings/run";
import type { Prisma } from "@/lib/platform/database/rows";
import type { TenantDb } from "@/lib/platform/database/tenant";
import { Problem } from "@/lib/platform/errors";
import { loadSteps, lockPlan, OPEN, type Plan, WITH_CALLER } from "./plan";
import { type Docket, docketOf, mayDecide } from "./rulings";
import { closePlan } from "./transitions";
import { findVisiblePlan } from "./visibility";

export function mayCancel(member: Member, docket: Docket): boolean {
  return member.id === docket.plan.principalId || mayDecide(member, docket);
}

export async function cancelAsMember(context: MemberContext, id: string): Promise<Plan> {
  const plan = await findVisiblePlan(context, id);
  const docket = docketOf(plan, await loadRun(context, plan.runId), await loadSteps(context.db, id));
  if (mayCancel(context.member, docket)) return cancelPlan(context.db, id, context.actor);
  throw new Problem("forbidden", "Only a Plan's principal, and those who may decide it, can cancel it.");
}

/** Skips the Steps that have no mark, even after approval. Cancelling twice is no error. */
export function cancelPlan(db: TenantDb, id: string, actor: Actor): Promise<Plan> {
  return db.transaction(async (tx) => {
    const locked = await lockPlan(tx, id);
    const { approval, status, endedAt } = locked.plan;
    if (approval === "cancelled") return locked.plan;
    if (endedAt) {
      throw new Problem(
        "already_decided",
        `This Plan has ended (${approval}, ${status}), so there is nothing left to cancel.`,
      );
    }
    return (await closePlan(locked, "cancelled", actor)).plan;
  });
}

/** Revokes an agent token and cancels the Plans that it proposed. False if there is no such token. */
export function revokeToken(db: TenantDb, where: Prisma.AgentTokenWhereInput, actor: Actor): Promise<boolean> {
  return changeTenant(db, async (tx) => {
    const token = await tx.agentToken.findFirst({ where, include: WITH_CALLER });
    if (!token || token.revokedAt) return token !== null;
    const { id } = token;
    await tx.agentToken.update({ where: { id }, data: { revokedAt: new Date() } });
    const names = { agent: token.agent.name, principal: token.principal.email, customer: token.customer?.key };
    recordEvent(tx, { type: "token.revoked", actor, ...names, data: { id, kind: "agent" } });

    for (const open of await tx.plan.findMany({
      where: { tokenId: id, status: { in: [...OPEN] } },
      select: { id: true },
    })) {
      const locked = await lockPlan(tx, open.id);
      if (!locked.plan.endedAt && locked.plan.approval !== "cancelled") await closePlan(locked, "cancelled", actor);
    }
    return true;
  });
}

/** False if the member has no such token in reach. */
export function revokeAgentToken({ db, member, actor }: MemberContext, id: string): Promise<boolean> {
  return revokeToken(db, { ...tokensWithinReach(member), id }, actor);
}
