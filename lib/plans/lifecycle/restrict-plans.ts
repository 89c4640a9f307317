import { readPermissionsOf } from "@/lib/calls/authorize";
import type { Resource } from "@/lib/contract/catalog";
import { readsHidden } from "@/lib/contract/records/label";
import { encodeGroup, parseGroup } from "@/lib/plans/approver-group";
import type { Tx } from "@/lib/platform/database/tenant";

type Resources = ReadonlyMap<string, Resource>;

/**
 * Applies what an App's new Contract forbids to the Plans that were made before it. Lists and searches go by what a
 * Plan's rows hold, because a query cannot ask a Contract.
 */
export async function restrictPlans(tx: Tx, appId: string, old: Resources, current: Resources): Promise<void> {
  for (const resource of current.values()) {
    const was = old.get(resource.key);
    const steps = { connection: { appId }, operation: { startsWith: `${resource.key.replaceAll("_", "\\_")}.` } };
    const known = was ? readPermissionsOf(was) : [];
    for (const permission of readPermissionsOf(resource).filter((each) => !known.includes(each))) {
      await tx.plan.updateMany({
        where: { steps: { some: steps }, NOT: { readPermissions: { has: permission } } },
        data: { readPermissions: { push: permission } },
      });
    }
    if (was && readsHidden(was, was.displayField, resource.dropped))
      await tx.step.updateMany({ where: steps, data: { targetLabel: null } });
  }
}

/** No role can have this name. */
const REMOVED_ROLE = "@removed";

/** Keeps a later role of the same name from seeing the Plans that a removed one could. */
export async function forgetRole(tx: Tx, role: string): Promise<void> {
  const without = (group: readonly string[]): string[] => group.map((each) => (each === role ? REMOVED_ROLE : each));
  for (const { deciders, privateTo } of await tx.plan.groupBy({ by: ["deciders", "privateTo"] })) {
    if (![...deciders, ...privateTo.flatMap(parseGroup)].includes(role)) continue;
    await tx.plan.updateMany({
      where: { deciders: { equals: deciders }, privateTo: { equals: privateTo } },
      data: {
        deciders: without(deciders),
        privateTo: privateTo.map((group) => encodeGroup(without(parseGroup(group)).sort())),
      },
    });
  }
}
