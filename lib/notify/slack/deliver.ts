import { loadMember } from "@/lib/access/member";
import { GATEWAY } from "@/lib/audit/event";
import { isAwaiting } from "@/lib/notify/audience";
import { inTurnWithApp } from "@/lib/plans/large-plans";
import { findPlan, type Plan } from "@/lib/plans/plan";
import { mayDecide } from "@/lib/plans/visibility";
import type { TenantScope } from "@/lib/platform/database/database";
import type { Prisma } from "@/lib/platform/database/rows";
import { sha256 } from "@/lib/platform/hash";
import { secondsAfter } from "@/lib/platform/time";
import type { Services } from "@/lib/services";
import type { Message } from "./blocks";
import { foldIntoDigest, hasHadEnough } from "./bursts";
import { digestDueAt } from "./changes";
import { closedMessage, digestMessage, planMessage } from "./compose";
import { callSlack, type Failure } from "./web-api";
import { workspaceOf } from "./workspace";

type Due = Prisma.SlackMessageGetPayload<{ include: { user: { include: { app: true } } } }>;
type Context = Services & TenantScope;

/** "idle": there was nothing to tell Slack. */
type Outcome = { ok: true; idle?: true } | Failure;

/** Longer than the reads of an App and the calls of one message take. */
const LEASE_SECONDS = 120;
/** Slack takes one message a second for each conversation. */
const PACE_SECONDS = 1;
const LONGEST_WAIT_SECONDS = 300;

const IDLE: Outcome = { ok: true, idle: true };
const NO_PREVIEWS = { unfurl_links: false, unfurl_media: false };
const REFUSED_BLOCKS = ["invalid_blocks", "msg_blocks_too_long", "msg_too_long"];
const OUT_OF_REACH = [
  "message_not_found",
  "cant_update_message",
  "edit_window_closed",
  "channel_not_found",
  "is_inactive",
];

/** SQL for when each message that is out of date may be sent. A change that is still to be spread has no user. */
export const SLACK_WORK = `SELECT m."tenantId", m."userId",
    GREATEST(m."dueAt", u."leasedUntil", u."readyAt", a."pausedUntil") AS "dueAt"
  FROM "SlackMessage" m JOIN "SlackUser" u ON (u."tenantId", u."id") = (m."tenantId", m."userId")
  JOIN "SlackApp" a ON a."tenantId" = m."tenantId" WHERE m."dueAt" IS NOT NULL
  UNION ALL SELECT "tenantId", NULL, "createdAt" FROM "SlackChange"`;

/** Null where no message was sent, and none is called for any more. */
async function compose(context: Context, due: Due, plan: Plan | null, brief: boolean): Promise<Message | null> {
  const { db } = context;
  const { id, ts, user } = due;
  if (!plan) {
    const waiting = await db.slackMessage.count({ where: { digestId: id, awaits: true } });
    return ts || waiting > 0 ? digestMessage(context, waiting) : null;
  }
  const member = user.memberId ? await loadMember(db, { id: user.memberId }) : undefined;
  if (!ts && !(member && isAwaiting(plan) && mayDecide(member, plan))) return null;
  if (!member) return closedMessage(context, plan);
  return inTurnWithApp(context, plan.id, () =>
    planMessage({ ...context, member, actor: GATEWAY }, plan, { app: user.app, messageId: id, brief }),
  );
}

/** Composing waits for the App, and meanwhile the reader's rights, their link or the review may have ended. */
async function isStillAllowed({ database, db, tenant }: Context, { user }: Due, plan: Plan | null): Promise<boolean> {
  const [fresh, links, plans] = await Promise.all([
    database.freshScope(tenant.id),
    db.slackUser.count({ where: { id: user.id, memberId: user.memberId } }),
    plan && db.plan.count({ where: { id: plan.id, approval: plan.approval } }),
  ]);
  return fresh.tenant.version === tenant.version && links > 0 && plans !== 0;
}

async function send(context: Context, due: Due, brief = false): Promise<Outcome> {
  const { id, channel, ts, user } = due;
  const save = async (data: Prisma.SlackMessageUpdateManyMutationInput): Promise<Outcome> => {
    await context.db.slackMessage.updateMany({ where: { id }, data });
    return { ok: true };
  };
  if (due.digestId || (!ts && !due.awaits)) return IDLE;
  if (!ts && due.planId && (await hasHadEnough(context, user))) return foldIntoDigest(context, user).then(() => IDLE);
  const plan = due.planId ? await findPlan(context.db, { id: due.planId }) : null;
  const message = await compose(context, due, plan, brief);
  const shown = sha256(JSON.stringify(message));
  if (!message || shown === due.shown) return IDLE;
  // It stays due, and is composed again.
  if (!(await isStillAllowed(context, due, plan))) return save({ version: { increment: 1 } }).then(() => IDLE);

  const called = ts
    ? await callSlack(context, user.app, "chat.update", { ...message, channel, ts })
    : await callSlack(context, user.app, "chat.postMessage", { ...message, ...NO_PREVIEWS, channel: user.id });
  if (called.ok) return save({ ...called.answer, shown, postedAt: ts ? undefined : new Date() });
  if (!brief && REFUSED_BLOCKS.includes(called.error ?? "")) return send(context, due, true);
  if (!ts || !OUT_OF_REACH.includes(called.error ?? "")) return called;
  if (called.error !== "message_not_found")
    context.log.warn({ plan: due.planId, channel, ts, code: called.error }, "A Slack message stays as it is, for good");
  // It is sent anew, if it still matters.
  return save({ ts: null, shown: null, version: { increment: 1 } });
}

async function attempt(services: Services, tenantId: string, id: string): Promise<Outcome> {
  try {
    const context = { ...services, ...(await services.database.freshScope(tenantId)) };
    const app = await context.db.slackApp.findFirst();
    const workspace = app && (await workspaceOf(services, context.db, app));
    if (workspace && !workspace.ok) return workspace;
    const due = await context.db.slackMessage.findFirst({
      where: { id },
      include: { user: { include: { app: true } } },
    });
    return due ? await send(context, due) : IDLE;
  } catch (err) {
    services.log.error({ err, message: id }, "A Slack message could not be made");
    return { ok: false, fault: "The gateway had an error. Its log says more." };
  }
}

/** Brings one of a person's messages up to date, and says whether the next may follow at once. None is ever given up. */
export async function deliverToUser(services: Services, tenantId: string, userId: string): Promise<boolean> {
  const db = services.database.forTenant(tenantId);
  const now = new Date();
  const isPast = (column: string): object => ({ OR: [{ [column]: null }, { [column]: { lte: now } }] });
  const isFree = { AND: [isPast("leasedUntil"), isPast("readyAt"), { app: isPast("pausedUntil") }] };
  const lease = { leasedUntil: secondsAfter(now, LEASE_SECONDS) };
  const message = await db.slackMessage.findFirst({
    where: { userId, dueAt: { lte: now } },
    include: { user: true },
    orderBy: [{ dueAt: "asc" }, { id: "asc" }],
  });
  if (!message) return false;
  if ((await db.slackUser.updateMany({ where: { id: userId, ...isFree }, data: lease })).count === 0) return false;

  const { id, version, planId, user } = message;
  const outcome = await attempt(services, tenantId, id);
  const backoff = Math.min(services.config.limits.notice_retry_seconds * 2 ** user.failures, LONGEST_WAIT_SECONDS);
  const seconds = outcome.ok ? (outcome.idle ? 0 : PACE_SECONDS) : (outcome.waitSeconds ?? backoff);
  const readyAt = secondsAfter(new Date(), seconds);
  await db.transaction(async (tx) => {
    if (!outcome.ok && outcome.waitSeconds) await tx.slackApp.updateMany({ data: { pausedUntil: readyAt } });
    const health = outcome.ok ? { failures: 0, fault: null } : { failures: user.failures + 1, fault: outcome.fault };
    await tx.slackUser.updateMany({ where: { id: userId, ...lease }, data: { ...health, readyAt, leasedUntil: null } });
    // One that failed, or has changed meanwhile, goes behind the others.
    const dueAt = planId ? new Date() : digestDueAt(services);
    await tx.slackMessage.updateMany({ where: { id, dueAt: { not: null } }, data: { dueAt } });
    if (outcome.ok) await tx.slackMessage.updateMany({ where: { id, version }, data: { dueAt: null } });
    await tx.enqueue("notify", seconds);
  });
  return seconds === 0;
}
