import type { MemberContext } from "@/lib/access/member";
import { loadApp } from "@/lib/bindings/contracts";
import { crnOf } from "@/lib/bindings/crn";
import type { Operation, Resource } from "@/lib/contract/catalog";

/** A write that a rule can be about. */
export type RuleTarget = { crn: string; resource: Resource; operation: Operation };

/** Every write of every Connection, by the Contracts as they are now. */
export function loadRuleTargets(context: MemberContext): Promise<RuleTarget[]> {
  const { db, tenant } = context;
  return context.cached("rule targets", async () => {
    const where = { removedAt: null, app: { removedAt: null } };
    const connections = await db.connection.findMany({ where, include: { app: true }, orderBy: { name: "asc" } });
    const targets: RuleTarget[] = [];
    for (const connection of connections) {
      const crn = crnOf(tenant.slug, connection.name);
      for (const resource of (await loadApp(db, connection.app)).resources.values()) {
        for (const operation of [...Object.values(resource.operations), ...resource.actions.values()]) {
          if (operation.supported && operation.effect !== "read-only") targets.push({ crn, resource, operation });
        }
      }
    }
    return targets;
  });
}
