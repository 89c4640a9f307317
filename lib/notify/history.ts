import { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import { Problem } from "@/lib/platform/errors";
import { idPageQuery, pageOf, timeSchema } from "@/lib/platform/schemas";
import { iso } from "@/lib/platform/time";
import { createNotices, itemsOf, type NewNotice, type NoticeRow } from "./notice";
import { loadSubscriptions } from "./stored-subscriptions";

const statusSchema = z.enum(["pending", "sent", "skipped", "failed"]);

export const noticeQuerySchema = z.strictObject({ ...idPageQuery, status: statusSchema.optional() });

export const noticeViewSchema = z.object({
  id: z.string(),
  channel: z.enum(["email", "standard", "slack"]),
  recipient: z.string(),
  events: z.array(z.string()),
  count: z.int().describe("How many events it tells of."),
  plan_id: z.string().nullable().describe("Where it tells of one."),
  status: statusSchema,
  attempts: z.int(),
  result: z.string().nullable().describe("Of the last attempt."),
  can_retry: z.boolean(),
  created_at: timeSchema,
  next_attempt_at: timeSchema.nullable(),
});
export type NoticeView = z.output<typeof noticeViewSchema>;

/** The link of an invitation or a reset is wiped when its notice ends, so there is nothing to send again. */
function canRetry(notice: NoticeRow): boolean {
  return notice.status === "failed" && !["invitation", "password_reset"].includes(itemsOf(notice)[0].event);
}

function viewOf(notice: NoticeRow): NoticeView {
  const items = itemsOf(notice);
  return {
    ...notice,
    events: [...new Set(items.map(({ event }) => event))],
    count: items.length,
    plan_id: (items.length === 1 && items[0].plan_id) || null,
    can_retry: canRetry(notice),
    created_at: iso(notice.createdAt),
    next_attempt_at: iso(notice.dueAt),
  };
}

/** Notices tell of every customer's work. */
export function requireAllCustomers(member: MemberContext["member"]): void {
  if (member.customers.length === 0) return;
  throw new Problem("forbidden", "Notices cover customers beyond your own. Ask an owner.");
}

export async function listNotices(
  { db, member }: MemberContext,
  { status, limit, cursor }: z.output<typeof noticeQuerySchema>,
): Promise<{ notices: NoticeView[]; next_cursor: string | null }> {
  requireAllCustomers(member);
  const found = await db.notice.findMany({
    where: { status, id: { lt: cursor } },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  const { rows, next_cursor } = pageOf(found, limit, ({ id }) => id);
  return { notices: rows.map(viewOf), next_cursor };
}

export async function retryNotice({ db, member }: MemberContext, id: string): Promise<NoticeView> {
  requireAllCustomers(member);
  const notice = await db.notice.findFirst({ where: { id } });
  if (!notice) throw new Problem("not_found", "There is no such notice. Check its id.");
  if (!canRetry(notice))
    throw new Problem(
      "unavailable",
      "Only a failed notice can be sent again. For an invitation or a reset, make a new one.",
    );
  const data = { status: "pending", attempts: 0, dueAt: new Date() } as const;
  await db.transaction(async (tx) => {
    await tx.notice.updateMany({ where: { id, status: "failed" }, data });
    await tx.enqueue("notify");
  });
  return viewOf({ ...notice, ...data });
}

/** A test mail goes only to the member who asks for it. */
export async function queueTest({ db, member }: MemberContext, index: number): Promise<void> {
  requireAllCustomers(member);
  const { email, webhook } = (await loadSubscriptions(db))[index] ?? {};
  if (!email && !webhook) throw new Problem("not_found", 'There is no entry of "notifications" at this index.');
  const items: NewNotice["items"] = [{ event: "test", at: new Date().toISOString() }];
  await db.transaction(async (tx) => {
    if (email) await createNotices(tx, [{ channel: "email", recipient: member.email, items }]);
    if (webhook) await createNotices(tx, [{ channel: webhook.format, recipient: webhook.url, items }]);
  });
}
