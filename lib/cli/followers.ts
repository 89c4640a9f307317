import { followEvents } from "@/lib/audit/record-event";
import { queueNotices } from "@/lib/notify/queue";
import { followPlans } from "@/lib/notify/slack/changes";
import { followPasswords } from "@/lib/notify/slack/links";
import { reassessOpenPlans } from "@/lib/plans/rules/applied-rules";

/** Each also hears of the events that those before it record. */
const FOLLOWERS = [reassessOpenPlans, queueNotices, followPasswords, followPlans];

/** An event must have the same consequences whether a server or a command records it. */
export function registerFollowers(): void {
  for (const follower of FOLLOWERS) followEvents(follower);
}
