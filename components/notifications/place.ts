import type { TenantAnswer } from "@/components/api/routes";
import { isSame } from "@/components/forms/rows";
import type { Subscription } from "@/lib/notify/subscription";

export type Subscriptions = TenantAnswer<"GET /notifications">;

/**
 * An entry has no name, so in a list that has changed it is known by where it sends. -1 if it is gone, and with no
 * `entry` the place of a new one.
 */
export function placeOf(
  entry: Subscription | undefined,
  opened: Subscriptions,
  { notifications }: Subscriptions,
): number {
  if (!entry) return notifications.length;
  const isUntouched = (each: Subscription): boolean => opened.notifications.some((old) => isSame(old, each));
  const places = [
    notifications.indexOf(entry),
    notifications.findIndex((each) => isSame(each, entry)),
    notifications.findIndex((each) => !isUntouched(each) && isSame({ ...each, events: entry.events }, entry)),
  ];
  return places.find((at) => at >= 0) ?? -1;
}
