import { randomBytes } from "node:crypto";
import { requireAllCustomers } from "@/lib/notify/history";
import {
  type Endpoint,
  isWithheld,
  loadSubscriptionRows,
  openEndpoint,
  sealEndpoint,
  shownUrl,
  subscriptionOf,
} from "@/lib/notify/stored-subscriptions";
import type { Subscription } from "@/lib/notify/subscription";
import { type Applying, isSame, noteChange, noteFault, noteWarning } from "./applying";

type Webhook = NonNullable<Subscription["webhook"]>;

function keyOf(webhook: Webhook): string {
  return `${webhook.format} ${shownUrl(webhook)}`;
}

/** Lays the document's webhooks over the stored ones. A secret stays with its address, and follows no other. */
function resolveEndpoints(
  applying: Applying,
  subscriptions: readonly Subscription[],
  stored: ReadonlyMap<string, Endpoint | null>,
): Map<string, Endpoint> {
  const endpoints = new Map<string, Endpoint>();
  const given = new Map<string, string>();
  for (const [at, { webhook }] of subscriptions.entries()) {
    if (!webhook) continue;
    const [key, path] = [keyOf(webhook), `/notifications/${at}/webhook`];
    const known = endpoints.get(key) ?? stored.get(key);
    if (!known && isWithheld(webhook.url)) {
      const message =
        "This stands for an address that is not stored here, so the webhook is left out. Give the whole address.";
      noteWarning(applying, `${path}/url`, message);
      continue;
    }
    if (!known && !webhook.secret && webhook.format === "standard")
      noteWarning(
        applying,
        `${path}/secret`,
        "This webhook has no secret. Give one, so that its receiver can check signatures.",
      );
    if (webhook.secret && webhook.secret !== (given.get(key) ?? webhook.secret))
      noteFault(applying, `${path}/secret`, "An earlier entry gives this address another secret. Keep one of the two.");
    if (webhook.secret) given.set(key, webhook.secret);
    const secret = webhook.secret ?? known?.secret ?? `whsec_${randomBytes(32).toString("base64")}`;
    endpoints.set(key, { url: known?.url ?? webhook.url, secret });
  }
  return endpoints;
}

export async function applyNotifications(applying: Applying, subscriptions: readonly Subscription[]): Promise<void> {
  const { tx, keyring } = applying;
  const rows = await loadSubscriptionRows(tx);
  const stored = new Map(
    rows.flatMap((row) => (row.url ? [[`${row.format} ${row.url}`, openEndpoint(keyring, row)]] : [])),
  );
  const endpoints = resolveEndpoints(applying, subscriptions, stored);
  const usable = subscriptions
    .map((each) => (each.webhook && !endpoints.has(keyOf(each.webhook)) ? { ...each, webhook: undefined } : each))
    .filter(({ email, webhook }) => email || webhook);
  const data = usable.map(({ events, email = null, webhook }, position) => {
    const endpoint = webhook && endpoints.get(keyOf(webhook));
    const secret = endpoint ? sealEndpoint(keyring, tx.tenantId, endpoint) : null;
    return {
      position,
      events,
      email,
      url: webhook ? shownUrl(webhook) : null,
      format: webhook?.format ?? null,
      secret,
    };
  });
  const notifications = data.map(subscriptionOf);
  if (isSame([rows.map(subscriptionOf), [...stored]], [notifications, [...endpoints]])) return;
  requireAllCustomers(applying.member);
  await tx.subscription.deleteMany();
  await tx.subscription.createMany({ data });
  noteChange(applying, "notifications", "notifications", rows.length > 0, { notifications });
}
