import { loadMembers } from "@/lib/access/member";
import type { Limits } from "@/lib/platform/limits";
import type { Platform } from "@/lib/platform/platform";
import { recipientsOf, topicsOf } from "./audience";
import { createNotices, type Item } from "./notice";

/** A burst that never pauses is cut after this many quiet times. */
const LONGEST_BURST = 6;
const MOST_ITEMS = 5_000;

/** SQL for when each tenant's burst of events is over. */
export function burstEnds({ mail_quiet_seconds: quiet }: Limits): string {
  return `SELECT "tenantId", LEAST(max("createdAt") + make_interval(secs => ${quiet}),
    min("createdAt") + make_interval(secs => ${quiet * LONGEST_BURST})) AS "dueAt" FROM "MailItem" GROUP BY 1`;
}

/** Turns a tenant's waiting items into one mail for each member whom any of them concerns. */
export async function gather({ database }: Platform, tenantId: string): Promise<void> {
  const scope = await database.freshScope(tenantId);
  const rows = await scope.db.mailItem.findMany({ orderBy: { id: "asc" }, take: MOST_ITEMS });
  const members = await loadMembers(scope.db, {});
  const mails = new Map<string, Map<string, Item>>();
  for (const topic of await topicsOf(
    scope.db,
    rows.map(({ item }) => item as Item),
  )) {
    const { event, plan_id, step, connection, rule, tools } = topic.item;
    for (const { email } of await recipientsOf(scope, members, topic)) {
      const items = mails.get(email) ?? new Map();
      // Someone who is both an approver and the principal is told once.
      mails.set(email, items.set([event, plan_id, step, connection, rule, tools].join(" "), topic.item));
    }
  }
  await scope.db.transaction(async (tx) => {
    await tx.lock("mail items");
    const where = { id: { in: rows.map(({ id }) => id) } };
    // Another instance came first.
    if ((await tx.mailItem.count({ where })) < rows.length) return;
    await tx.mailItem.deleteMany({ where });
    await createNotices(
      tx,
      [...mails].map(([recipient, items]) => ({ channel: "email", recipient, items: [...items.values()] })),
    );
  });
}
