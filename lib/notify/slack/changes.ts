import { loadMembers } from "@/lib/access/member";
import type { AuditEvent, EventType } from "@/lib/audit/event";
import { votersOf } from "@/lib/notify/audience";
import { WITH_CALLER } from "@/lib/plans/plan";
import type { Tables, Tx } from "@/lib/platform/database/tenant";
import type { Platform } from "@/lib/platform/platform";
import { secondsAfter } from "@/lib/platform/time";
import { SLACK_LOCK } from "./links";

const PLANS_AT_ONCE = 100;
/** How long after the end of review a message still follows its Plan. */
const KEPT_SECONDS = 30 * 24 * 60 * 60;

/** These can change who may decide any waiting Plan, or what they may see of it. */
const OF_ALL_PLANS: readonly EventType[] = ["config.changed", "slack.linked", "slack.unlinked"];

/** These can change the outcome of a Plan that has ended. */
const AFTER_THE_END: readonly EventType[] = ["step.settled", "step.checked"];

/** One statement, since every tenant's writes pay for it, with or without Slack. */
const NOTE_CHANGES = `INSERT INTO "SlackChange" ("id", "tenantId", "planId", "createdAt")
  SELECT gen_random_uuid()::text, $1, "id", now() FROM (
    SELECT unnest($2::text[]) AS "id"
    UNION SELECT "id" FROM "Plan" WHERE $3::boolean AND "tenantId" = $1 AND "approval" = 'awaiting'
  ) AS "changed" WHERE EXISTS (SELECT FROM "SlackUser" WHERE "tenantId" = $1) RETURNING 1 AS "one"`;

export async function noteChanges(tx: Tx, planIds: readonly string[], allWaiting = false): Promise<void> {
  if ((await tx.unsafeSql(NOTE_CHANGES, tx.tenantId, planIds, allWaiting)).length > 0) await tx.enqueue("notify");
}

/** Follows the audit log, so that no change of a Plan commits without a note that its messages are out of date. */
export async function followPlans(tx: Tx, events: readonly AuditEvent[]): Promise<void> {
  const planIds = events.flatMap(({ type, planId }) =>
    planId && (type.startsWith("plan.") || AFTER_THE_END.includes(type)) ? planId : [],
  );
  const allWaiting = events.some(({ type }) => OF_ALL_PLANS.includes(type));
  if (planIds.length > 0 || allWaiting) await noteChanges(tx, planIds, allWaiting);
}

/** One statement, so that a change is seen either before or after it is spread. */
const COUNT_DUE = `SELECT count(*)::int AS "count" FROM "SlackMessage"
  WHERE "tenantId" = $1 AND "ts" IS NOT NULL AND "planId" IS NOT NULL
    AND ("dueAt" IS NOT NULL OR "planId" IN (SELECT "planId" FROM "SlackChange" WHERE "tenantId" = $1))`;

/** The messages about Plans that are in Slack, and have yet to be brought up to date. */
export async function countDueMessages(db: Tables): Promise<number> {
  const [row] = await db.unsafeSql<{ count: number }>(COUNT_DUE, db.tenantId);
  return row?.count ?? 0;
}

/** A digest waits a little, so that a burst costs few calls. */
export function digestDueAt({ config }: Platform): Date {
  return secondsAfter(new Date(), config.limits.mail_quiet_seconds);
}

export async function markDue(tx: Tx, ids: string[], dueAt: Date): Promise<void> {
  await tx.slackMessage.updateMany({ where: { id: { in: ids } }, data: { version: { increment: 1 } } });
  await tx.slackMessage.updateMany({ where: { id: { in: ids }, dueAt: null }, data: { dueAt } });
}

/** Gives each changed Plan a message for everyone whose vote would count, and makes due those that it has. */
export async function spreadChanges(platform: Platform, tenantId: string): Promise<boolean> {
  const db = platform.database.forTenant(tenantId);
  const some = await db.slackChange.groupBy({ by: ["planId"], orderBy: { planId: "asc" }, take: PLANS_AT_ONCE });
  if (some.length === 0) return false;
  const planId = { in: some.map((each) => each.planId) };
  // Everything else is read after these, so it is no older than the changes that are deleted below.
  const changes = { id: { in: (await db.slackChange.findMany({ where: { planId } })).map(({ id }) => id) } };
  const scope = await platform.database.freshScope(tenantId);
  const users = await db.slackUser.findMany({ where: { memberId: { not: null } } });
  const members = await loadMembers(db, { id: { in: users.flatMap(({ memberId }) => memberId ?? []) } });
  const wanted: { planId: string; userId: string; expiresAt: Date }[] = [];
  for (const plan of await db.plan.findMany({ where: { id: planId }, include: WITH_CALLER, orderBy: { id: "asc" } })) {
    const voters = new Set<string | null>((await votersOf(scope, members, plan)).map(({ id }) => id));
    const expiresAt = secondsAfter(plan.expiresAt, KEPT_SECONDS);
    for (const { id, memberId } of users)
      if (voters.has(memberId)) wanted.push({ planId: plan.id, userId: id, expiresAt });
  }

  await db.transaction(async (tx) => {
    await tx.lock(SLACK_LOCK);
    // Another instance came first.
    if ((await tx.slackChange.count({ where: changes })) < changes.id.in.length) return;
    await tx.slackChange.deleteMany({ where: changes });
    await tx.slackMessage.createMany({ data: wanted, skipDuplicates: true });
    const messages = await tx.slackMessage.findMany({ where: { planId } });
    const keys = new Set(wanted.map((each) => `${each.planId} ${each.userId}`));
    const awaiting = messages.filter((each) => keys.has(`${each.planId} ${each.userId}`)).map(({ id }) => id);
    await tx.slackMessage.updateMany({ where: { planId }, data: { awaits: false } });
    await tx.slackMessage.updateMany({ where: { id: { in: awaiting } }, data: { awaits: true } });
    const own = messages.flatMap(({ id, digestId }) => (digestId ? [] : id));
    const digests = new Set(messages.flatMap(({ digestId }) => digestId ?? []));
    await markDue(tx, own, new Date());
    await markDue(tx, [...digests], digestDueAt(platform));
    if (own.length > 0) await tx.enqueue("notify");
    if (digests.size > 0) await tx.enqueue("notify", platform.config.limits.mail_quiet_seconds);
  });
  return true;
}
