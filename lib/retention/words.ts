// What the console and the command line share of an erasure. It imports nothing of the server.

import { plural } from "@/lib/platform/words";
import type { Erased } from "./erase";

export const WHY_KEPT: Record<Erased["kept"][number]["reason"], string> = {
  open: "It has not ended. Decide or cancel it, or let it finish.",
  unsettled: "It has an unknown Step. Settle that first.",
};

/** Each Plan is erased in a transaction of its own, so a failure takes back none of those before it. */
export const UNFINISHED = "Some values may be gone already. Erase again for the rest.";

/** "3 Steps in 2 Plans, and 1 kept read". Null where there is nothing. */
export function amountOf({ plans, steps, reads }: Erased): string | null {
  const ofPlans = `${steps > 0 ? `${plural(steps, "Step")} in` : "the remarks on"} ${plural(plans, "Plan")}`;
  const parts = [...(plans > 0 ? [ofPlans] : []), ...(reads > 0 ? [plural(reads, "kept read")] : [])];
  return parts.length > 0 ? parts.join(", and ") : null;
}

/** Asks again until the server has got through all of it, and adds up. */
export async function eraseAll(send: () => Promise<Erased>): Promise<Erased> {
  const first = await send();
  if (first.complete) return first;
  const rest = await eraseAll(send);
  return { ...rest, plans: first.plans + rest.plans, steps: first.steps + rest.steps, reads: first.reads + rest.reads };
}
