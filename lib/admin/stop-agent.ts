import { changeTenant } from "@/lib/access/change-tenant";
import type { MemberContext } from "@/lib/access/member";
import { findAgent } from "@/lib/admin/views/agents";
import { applyWithin, validConfiguration } from "@/lib/apply/apply";
import { cancelOpenPlans } from "@/lib/plans/lifecycle/cancel";
import { awaitProposals } from "@/lib/plans/rules/applied-rules";

/** Disables an agent and cancels its open Plans, at one moment. Gives the number that it cancelled. */
export function stopAgent(context: MemberContext, name: string): Promise<number> {
  return changeTenant(context.db, async (tx) => {
    const { id, manifest } = await findAgent(tx, name);
    const agents = [{ name, ...manifest, disabled: true, keep_contracts: true }];
    await applyWithin(tx, context, validConfiguration({ agents }));
    await awaitProposals(tx);
    return cancelOpenPlans(tx, { agentId: id }, context.actor);
  });
}
