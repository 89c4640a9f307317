import type { MailLink } from "@/lib/access/invitations";
import type { AuditEvent } from "@/lib/audit/event";
import type { Tx } from "@/lib/platform/database/tenant";
import type { Platform } from "@/lib/platform/platform";
import { type Audience, createNotices, type Item, type NewNotice } from "./notice";
import { loadSubscriptions } from "./stored-subscriptions";
import type { NoticeEvent, Subscription } from "./subscription";

type EventItem = Item & { event: NoticeEvent };

function noticeEventOf({ type, planId, outcome }: AuditEvent, all: readonly AuditEvent[]): NoticeEvent | null {
  if (type === "plan.approved" || type === "plan.ended" || type === "budget.exceeded") return type;
  if (type === "connection.needs_authorization" || type === "connection.tools_paused") return type;
  if (type === "step.ended" && outcome === "unknown") return "step.unknown";
  if (type !== "plan.proposed" && type !== "plan.revised") return null;
  // A rule that decides at once does so in the same transaction.
  const isDecided = all.some((each) => each.planId === planId && ["plan.approved", "plan.ended"].includes(each.type));
  return isDecided ? null : "plan.awaiting";
}

function itemsFrom(events: readonly AuditEvent[]): EventItem[] {
  return events.flatMap((audited): EventItem[] => {
    const event = noticeEventOf(audited, events);
    if (!event) return [];
    const at = new Date().toISOString();
    // A budget is the rule's, whoever's Plan it was that found it spent.
    if (event === "budget.exceeded") return [{ event, at, rule: audited.actor.name }];
    const { planId, connection, principal, customer, data } = audited;
    const step = event === "step.unknown" ? Number(data?.index) : undefined;
    const paused = event === "connection.tools_paused" && (data as Pick<Item, "app" | "tools">);
    return [{ event, at, plan_id: planId, step, connection, principal, customer, ...paused }];
  });
}

function webhookNotices(item: Item, subscriptions: readonly Subscription[]): NewNotice[] {
  const webhooks = subscriptions.flatMap(({ webhook }) => webhook ?? []);
  const distinct = new Map(webhooks.map((webhook) => [`${webhook.format} ${webhook.url}`, webhook]));
  return [...distinct.values()].map(({ url, format }) => ({ channel: format, recipient: url, items: [item] }));
}

function mailItems(item: Item, subscriptions: readonly Subscription[]): Item[] {
  const audiences = new Set<Audience>(subscriptions.flatMap(({ email }) => email ?? []));
  if (item.event.startsWith("connection.") || item.event === "budget.exceeded") audiences.add("owner");
  return [...audiences].map((audience) => ({ ...item, audience }));
}

/** Follows the audit log, so that a notice commits with its event or not at all. */
export async function queueNotices(tx: Tx, events: readonly AuditEvent[]): Promise<void> {
  const items = itemsFrom(events);
  if (items.length === 0) return;
  const all = await loadSubscriptions(tx);
  const wanting = (item: EventItem): Subscription[] => all.filter((each) => each.events.includes(item.event));
  await createNotices(
    tx,
    items.flatMap((item) => webhookNotices(item, wanting(item))),
  );
  const data = items.flatMap((item) => mailItems(item, wanting(item))).map((item) => ({ item, createdAt: new Date() }));
  if (data.length === 0) return;
  await tx.mailItem.createMany({ data });
  await tx.enqueue("notify");
}

/** A link is a credential, so it waits encrypted, and is bound to the address that it is for. */
export function linkMailer({ config, keyring }: Platform, event: "invitation" | "password_reset"): MailLink {
  return async (tx, { email, url }) => {
    if (!config.smtpUrl) return false;
    const items = [{ event, at: new Date().toISOString() }];
    await createNotices(tx, [
      { channel: "email", recipient: email, items, secret: keyring.seal("credential", url, email) },
    ]);
    return true;
  };
}
