import { changeTenant } from "@/lib/access/change-tenant";
import { type MemberContext, servesCustomer } from "@/lib/access/member";
import { applyWithin } from "@/lib/apply/apply";
import { Problem } from "@/lib/platform/errors";

/** The same as applying the customer with `removed: true`, except that a misspelt key does not pass in silence. */
export function removeCustomer(context: MemberContext, key: string): Promise<void> {
  return changeTenant(context.db, async (tx) => {
    const customers = servesCustomer(context.member, key) ? [{ path: "", removed: true as const, entry: { key } }] : [];
    if ((await applyWithin(tx, context, { customers })).length > 0) return;
    throw new Problem("not_found", "There is no customer with this key. Check it against the list of customers.");
  });
}
