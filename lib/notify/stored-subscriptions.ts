import type { Prisma } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { sha256 } from "@/lib/platform/hash";
import type { Keyring } from "@/lib/platform/keyring";
import { type Subscription, subscriptionSchema } from "./subscription";

export type SubscriptionRow = Prisma.SubscriptionGetPayload<object>;

/** A webhook's whole address, and what signs its calls. */
export type Endpoint = { url: string; secret: string };

const WITHHELD = "/hidden-";

/** Slack's addresses are secrets, and a query often holds one. What stands in for them still tells them apart. */
export function shownUrl({ url, format }: NonNullable<Subscription["webhook"]>): string {
  const { origin, search } = new URL(url);
  return (format === "slack" || search) && !isWithheld(url) ? origin + WITHHELD + sha256(url).slice(-12) : url;
}

export function isWithheld(url: string): boolean {
  return new RegExp(`^${WITHHELD}[0-9a-f]{12}$`).test(new URL(url).pathname);
}

export function sealEndpoint(keyring: Keyring, tenantId: string, endpoint: Endpoint): string {
  return keyring.seal("credential", JSON.stringify(endpoint), `webhook ${tenantId}`);
}

export function openEndpoint(keyring: Keyring, { tenantId, secret }: SubscriptionRow): Endpoint | null {
  return JSON.parse((secret && keyring.open("credential", secret, `webhook ${tenantId}`)) ?? "null");
}

export function loadSubscriptionRows(db: Tables): Promise<SubscriptionRow[]> {
  return db.subscription.findMany({ orderBy: { position: "asc" } });
}

export function subscriptionOf({
  events,
  email,
  url,
  format,
}: Pick<SubscriptionRow, "events" | "email" | "url" | "format">): Subscription {
  return subscriptionSchema.parse({ events, ...(email && { email }), ...(url && { webhook: { url, format } }) });
}

/** The `notifications` section without its secrets. Applying it changes nothing. */
export async function loadSubscriptions(db: Tables): Promise<Subscription[]> {
  return (await loadSubscriptionRows(db)).map(subscriptionOf);
}
