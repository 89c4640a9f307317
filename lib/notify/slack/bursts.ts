import type { Telling } from "@/lib/notify/words";
import type { Prisma } from "@/lib/platform/database/rows";
import { secondsAfter } from "@/lib/platform/time";
import { digestDueAt, markDue } from "./changes";
import { SLACK_LOCK } from "./links";

type User = Prisma.SlackUserGetPayload<object>;

function burstBegan({ config }: Telling): Date {
  return secondsAfter(new Date(), -config.limits.slack_burst_seconds);
}

/** A message on whose Plan the person has voted does not count: someone who keeps up is not being flooded. */
export async function hasHadEnough(telling: Telling, { id: userId, memberId }: User): Promise<boolean> {
  const { db, config } = telling;
  const recent = await db.slackMessage.findMany({ where: { userId, postedAt: { gt: burstBegan(telling) } } });
  const id = { in: recent.flatMap(({ planId }) => planId ?? []) };
  const unanswered = await db.plan.count({ where: { id, decisions: { none: { memberId: memberId ?? "" } } } });
  return unanswered >= config.limits.slack_burst_messages;
}

/** Counts all that waits to be sent to a person in one digest, which the rest of the burst joins. */
export function foldIntoDigest(telling: Telling, { id: userId }: User): Promise<void> {
  return telling.db.transaction(async (tx) => {
    await tx.lock(SLACK_LOCK);
    const unsent = { userId, planId: { not: null }, ts: null, digestId: null, awaits: true };
    const { expiresAt } = (await tx.slackMessage.aggregate({ where: unsent, _max: { expiresAt: true } }))._max;
    if (!expiresAt) return;
    const isRecent = [{ postedAt: null }, { postedAt: { gt: burstBegan(telling) } }];
    const { id } =
      (await tx.slackMessage.findFirst({ where: { userId, planId: null, OR: isRecent } })) ??
      (await tx.slackMessage.create({ data: { userId, expiresAt, dueAt: new Date() } }));
    await tx.slackMessage.updateMany({ where: unsent, data: { digestId: id, dueAt: null } });
    await markDue(tx, [id], digestDueAt(telling));
    await tx.enqueue("notify", telling.config.limits.mail_quiet_seconds);
  });
}
