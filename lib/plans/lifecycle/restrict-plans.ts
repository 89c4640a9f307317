import { readPermissionsOf } from "@/lib/calls/authorize";
import type { Resource } from "@/lib/contract/catalog";
import { readsHidden } from "@/lib/contract/records/label";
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
